//! `service`, in a temporary HOME whose PATH holds only stand-ins for the service managers.

use std::fs;
use std::process::Command;

use benben_tests::Player;
use serde_json::Value;

use crate::support::{parsed, text, write, write_script};

const ODD_HOME: &str = "/tmp/a \"b\" 50% $HOME <&> \\n";
const OBLIGING: &str = r#"echo "$*" >> "$HOME/calls"; echo "state = running""#;

fn service(player: &Player, arguments: &[&str]) -> (i32, Value) {
    let mut command = player.command();
    command
        .env("HOME", player.file(""))
        .env("PATH", player.file("bin"))
        .env_remove("XDG_CONFIG_HOME");
    parsed(&command.args(["--json", "service"]).args(arguments).output().unwrap())
}

fn printed(manager: &str) -> String {
    let arguments = ["install", "--print", "--manager", manager, "--home", ODD_HOME, "--hub"];
    text(&service(&Player::new("Ann"), &arguments).1["text"]).to_owned()
}

#[test]
fn a_service_is_installed_in_place_of_the_daemon_and_removed() {
    for (manager, program, steps) in [
        ("systemd", "systemctl", ["--user enable", "--user restart", "--user disable --now"]),
        ("launchd", "launchctl", ["enable gui/", "bootstrap gui/", "bootout gui/"]),
    ] {
        let ann = Player::new("Ann");
        write_script(&ann.file("bin").join(program), OBLIGING);
        let run = |action| service(&ann, &[action, "--manager", manager]).1;
        assert_eq!(run("status")["installed"], false);
        ann.start();
        let installed = run("install");
        assert_eq!((&installed["active"], ann.pid()), (&Value::Bool(true), None), "{installed}");
        let file = text(&installed["file"]);
        assert!(file.starts_with(ann.file("").to_str().unwrap()));
        assert!(fs::read_to_string(file).unwrap().contains(ann.home().dir().to_str().unwrap()));
        assert_eq!(run("uninstall")["installed"], false);
        assert_eq!(run("uninstall")["installed"], false);
        let calls = fs::read_to_string(ann.file("calls")).unwrap();
        assert!(steps.iter().all(|step| calls.contains(step)), "{calls}");
        assert!(ann.home().key_file().exists());
    }
}

#[test]
fn a_manager_that_refuses_leaves_all_as_it_was() {
    let ann = Player::new("Ann");
    write_script(&ann.file("bin/systemctl"), "echo 'no bus' >&2; exit 1");
    ann.start();
    let (status, failure) = service(&ann, &["install", "--manager", "systemd"]);
    assert!(status == 1 && text(&failure["error"]["message"]).contains("no bus"), "{failure}");
    let after = service(&ann, &["status", "--manager", "systemd"]).1;
    assert!(after["installed"] == false && after["daemon_running"] == true, "{after}");
}

#[test]
fn a_path_stays_text_in_a_systemd_unit() {
    let (ann, unit) = (Player::new("Ann"), printed("systemd"));
    assert!(unit.contains(r#" "--home" "/tmp/a \"b\" 50%% $$HOME <&> \\n" "hub""#), "{unit}");
    assert_eq!(service(&ann, &["install", "--print", "--home", "/tmp/a\nExecStartPre=x"]).0, 1);
    write(&ann.file("benben.service"), unit);
    match Command::new("systemd-analyze").arg("verify").arg(ann.file("benben.service")).output() {
        Ok(output) => {
            let complains = String::from_utf8_lossy(&output.stderr).contains("benben.service");
            assert!(output.status.success() && !complains, "{output:?}");
        }
        Err(error) => eprintln!("the unit is NOT checked by systemd-analyze: {error}"),
    }
}

#[test]
fn a_path_stays_text_in_a_launchd_agent() {
    let reader =
        "import plistlib, sys; print(plistlib.loads(sys.argv[1].encode())['ProgramArguments'][2])";
    let output =
        Command::new("python3").args(["-c", reader, &printed("launchd")]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim_end(), ODD_HOME, "{output:?}");
}

#[test]
fn a_unit_keeps_the_shells_directories_and_the_link_that_an_upgrade_moves() {
    let ann = Player::new("Ann");
    fs::create_dir(ann.file("bin")).unwrap();
    std::os::unix::fs::symlink(benben_tests::binary(), ann.file("bin/benben")).unwrap();
    let mut command = Command::new("benben");
    command.env("PATH", ann.file("bin")).env("XDG_DATA_HOME", "/data 100%");
    let output = command.args(["service", "install", "--print", "--manager", "systemd"]).output();
    let unit = String::from_utf8(output.unwrap().stdout).unwrap();

    let bin = ann.file("bin").display().to_string();
    assert!(unit.contains(&format!("ExecStart=\"{bin}/benben\" ")), "{unit}");
    assert!(unit.contains(&format!("Environment=\"PATH={bin}\"")), "{unit}");
    let has_data = unit.contains("Environment=\"XDG_DATA_HOME=/data 100%%\"");
    assert_eq!(has_data, cfg!(target_os = "linux"), "{unit}");
}

#[test]
fn a_restart_leaves_the_daemon_to_its_service() {
    let ann = Player::new("Ann");
    let hub = format!("{:?} hub >/dev/null 2>&1 &", benben_tests::binary());
    let manager = format!("case \"$*\" in *restart*|bootstrap*) {hub} ;; esac; {OBLIGING}");
    for program in ["systemctl", "launchctl"] {
        write_script(&ann.file("bin").join(program), &manager);
    }
    let place = service(&ann, &["status"]).1;
    write(text(&place["file"]).as_ref(), "");
    ann.start();

    let mut restart = ann.command();
    restart.env("HOME", ann.file("")).env("PATH", ann.file("bin")).env_remove("XDG_CONFIG_HOME");
    let (status, daemon) = parsed(&restart.args(["--json", "daemon", "restart"]).output().unwrap());
    assert!(status == 0 && daemon["hub"] == true, "{daemon}");
}

//! The file that describes the service. Paths in it stay text, whatever they hold.

use std::ffi::OsString;

use benben_api::{Code, Failure};

use super::manager::{Manager, Service};
use crate::render::joined;

const SYSTEMD: &str = include_str!("../../../../../config/benben.service");
const LAUNCHD: &str = include_str!("../../../../../config/benben.plist");

pub(super) fn text(service: &Service, command: &[OsString]) -> Result<String, Failure> {
    let words = command.iter().map(|word| {
        let text = word.to_str().filter(|text| !text.contains(char::is_control));
        text.ok_or_else(|| unfit(&word.to_string_lossy()))
    });
    let words = words.collect::<Result<Vec<_>, _>>()?;
    Ok(match service.manager {
        Manager::Systemd => SYSTEMD.replace("@COMMAND@", &exec_start(&words)?),
        Manager::Launchd => LAUNCHD
            .replace("@LABEL@", &service.name)
            .replace("@COMMAND@", &joined(words.iter().copied().map(plist_string), "\n")),
    })
}

/// systemd expands `%` everywhere and `$` in arguments, and refuses quotes in the program's path.
fn exec_start(words: &[&str]) -> Result<String, Failure> {
    let quoted = words.iter().enumerate().map(|(index, word)| {
        let escaped = match index {
            0 if word.contains(['"', '\'', '\\']) => return Err(unfit(word)),
            0 => (*word).to_owned(),
            _ => word.replace('\\', r"\\").replace('"', "\\\"").replace('$', "$$"),
        };
        Ok(format!("\"{}\"", escaped.replace('%', "%%")))
    });
    Ok(quoted.collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn plist_string(word: &str) -> String {
    let escaped = word.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("    <string>{escaped}</string>")
}

fn unfit(word: &str) -> Failure {
    Failure::new(Code::REFUSED, format!("a service file cannot hold {word:?}; use a plainer path"))
}

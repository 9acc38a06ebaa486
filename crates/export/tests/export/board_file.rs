//! SGF files and diagrams, with the habits of the programs that write them.

use benben_export::{BoardError, read_board, text_board};
use benben_rules::eye_of_ra::{Colour, Point, Points, Stones};
use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1252};
use proptest::prelude::*;

use crate::support::{seeded, setup};

const TWO_STONES: &str = "[Q16] [D4]";

/// Black's stones, and then White's.
fn read(bytes: impl AsRef<[u8]>) -> Result<String, BoardError> {
    let stones = read_board(bytes.as_ref())?;
    let list = |colour| Vec::from_iter(stones.of(colour).iter());
    Ok(format!("{:?} {:?}", list(Colour::Black), list(Colour::White)))
}

#[test]
fn sgf_is_read_as_programs_write_it() {
    for text in [
        "(;FF[4]GM[1]SZ[19];B[pd];W[dp])",
        "(;B[pd](;W[dp](;B[]C[ends])(;B[aa]))(;W[bb]))(;B[cc])",
        "From: a (b; c)\r\n\r\n( ;\r\nSZ [19:19]\r\n; B [pd] BL[9.5]\r\n;W[d\r\np];B[tt];W[pass])\r\n--",
        "(;GaMe[1]SiZe[19]AddBlack[pd];White[dp])",
        "(GM[1]HA[2];AB[pd][aa:bc];AE[bc:aa]AW[dp]TB[kk]LB[jj:1])",
        "(;C[a \\] ;B[aa\\] (b) \\\\];B[pd]C[kim [3d]: hi (all); bye];W[dp])",
        "(;GM[1]\\r\\nSZ[19]\\r\\nAP[a:1]AP[b];b[PD]\\r\\n;W[dp])",
        "(;PB[kim [3d];B[pd];W[dp]) trailing (",
    ] {
        assert_eq!(read(text).as_deref(), Ok(TWO_STONES), "{text:?}");
    }
}

#[test]
fn sgf_is_read_in_any_encoding() {
    // Each of the first three names ends in a byte that is a backslash or a bracket in ASCII.
    for (encoding, name) in [(SHIFT_JIS, "表"), (GBK, "乚"), (BIG5, "功"), (WINDOWS_1252, "José")]
    {
        for label in ["", encoding.name(), "UTF-8"] {
            let text = format!("(;CA[{label}]PB[{name}];B[pd]C[{name}];W[dp])");
            assert_eq!(read(encoding.encode(&text).0).as_deref(), Ok(TWO_STONES), "{text}");
            assert_eq!(read(&text).as_deref(), Ok(TWO_STONES), "{text} as UTF-8");
        }
    }
    for mark in ["", "\u{feff}"] {
        let text = format!("{mark}(;PB[碁];B[pd];W[dp])");
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
            assert_eq!(read(bytes).as_deref(), Ok(TWO_STONES));
        }
    }
}

#[test]
fn moves_capture_and_may_repeat_or_be_suicide() {
    assert_eq!(read("(;AB[as];W[bs];W[ar])").unwrap(), "[] [B1, A2]");
    assert_eq!(read("(;AB[ar][bs]AW[br][cs];W[as];B[bs])").unwrap(), "[B1, A2] [C1, B2]");
    assert_eq!(read("(;AB[as]AW[ar][br][cs];B[bs])").unwrap(), "[] [C1, A2, B2]");
}

#[test]
fn a_handicap_that_is_only_counted_goes_on_the_star_points() {
    for (text, stones) in [
        ("(;HA[2];W[qf])", "[D4, Q16] [R14]"),
        ("(;HA[ 4 ]AB[];B[];W[qf])", "[D4, Q4, D16, Q16] [R14]"),
        ("(;HA[5])", "[D4, Q4, K10, D16, Q16] []"),
        ("(;HA[6])", "[D4, Q4, D10, Q10, D16, Q16] []"),
        ("(;HA[7])", "[D4, Q4, D10, K10, Q10, D16, Q16] []"),
        ("(;HA[8])", "[D4, K4, Q4, D10, Q10, D16, K16, Q16] []"),
        ("(;HA[9])", "[D4, K4, Q4, D10, K10, Q10, D16, K16, Q16] []"),
        ("(;HA[1];B[as];W[qf])", "[A1] [R14]"),
        ("(;HA[3];AB[as][bs][cs];W[qf])", "[A1, B1, C1] [R14]"),
        ("(;HA[2];B[as];W[];B[bs];W[qf])", "[A1, B1] [R14]"),
        ("(;HA[4];B[as])", "[A1] []"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(stones), "{text}");
    }
    for (text, count) in [("(;HA[3];W[qf])", 3), ("(;HA[13])", 13), ("(;HA[4];B[as];W[qf])", 4)] {
        assert_eq!(read(text), Err(BoardError::UnplacedHandicap(count)), "{text}");
    }
}

#[test]
fn a_variation_for_every_move_needs_no_stack() {
    let text = format!("(;B[pd]{}(;W[dp]{}", "(;B[]".repeat(100_000), ")".repeat(100_002));
    assert_eq!(read(text).as_deref(), Ok(TWO_STONES));
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let rows = |count| "...................\n".repeat(count);
    for (text, expected) in [
        ("", "neither an SGF file nor a diagram"),
        ("{\"format\": \"benben-record\"}", "neither an SGF file nor a diagram"),
        ("(;SZ[9];B[aa])", "size \"9\""),
        ("(;GM[11];B[aa])", "another game"),
        ("(;B[pd];W[d", "cut short"),
        ("(;B[pd];W[dp]\n", "cut short"),
        ("(;B[pd]\n;W[zz])", "line 2: \"zz\" is not a point"),
        ("(;B[pd];W[]\n\n;B[pd])", "line 3: move 3 is played on Q16"),
        ("(;B[pd]\n?;W[dp])", "line 2: '?'"),
        (&rows(18), "has 18 rows"),
        (&(rows(3) + ".........\n"), "line 4: this row has 9 points"),
        (&(rows(1) + ".....B.............\n"), "line 2: 'B' is not a point"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn diagrams_are_read_as_people_and_programs_draw_them() {
    let row = |number| match number {
        16 => "...+.....+.....X...",
        4 => "...O.....,.........",
        _ => "...................",
    };
    let spaced = |number| row(number).chars().map(|mark| format!("{mark} ")).collect::<String>();
    let header = "   A B C D E F G H J K L M N O P Q R S T\n";
    let styles: [(&str, &dyn Fn(u8) -> String); 5] = [
        ("", &|n| format!("{}\n", row(n))),
        ("\u{feff}# two stones....\r\n\r\n", &|n| format!("  {} \r\n", row(n).to_lowercase())),
        (header, &|n| format!("{n:2} {}{n}     WHITE (O) has captured 0 stones\n", spaced(n))),
        ("$$ +---------+\n", &|n| format!("$$ | {}|\n", spaced(n))),
        ("Black (X) to play...\r", &|n| format!("{n} {}\r", spaced(n).replace(" X ", "(X)"))),
    ];
    for (frame, line) in styles {
        let text = format!("{frame}{}{frame}", (1..=19).rev().map(line).collect::<String>());
        assert_eq!(read(&text).as_deref(), Ok(TWO_STONES), "{text}");
    }
}

#[test]
fn a_printed_game_reads_back_with_its_notes() {
    let mut position = setup("eye-of-ra 2 bounds=lenient").start();
    position.play("Q16").and_then(|_| position.play("D4")).unwrap();
    assert_eq!(read(text_board(&position.diagram())).as_deref(), Ok(TWO_STONES));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_printed_board_reads_back(marks in prop::collection::vec((0..19_u8, 0..19_u8, any::<bool>()), 0..99)) {
        let mut stones = Stones::default();
        for (column, row, is_black) in marks {
            let colour = if is_black { Colour::Black } else { Colour::White };
            stones.set(Point::new(column, row).unwrap(), Some(colour));
        }
        prop_assert_eq!(read_board(text_board(&stones.diagram(Points::ALL)).as_bytes()), Ok(stones));
    }

    #[test]
    fn any_damage_gives_a_board_or_a_printable_error(
        damage in prop::collection::vec((0..60_usize, prop_oneof![any::<u8>(), 0x5b..0x5e_u8]), 1..5),
    ) {
        let mut bytes = "(;CA[gbk]SZ[19]PB[碁]AB[aa:bb][pd];W[dp]C[a \\] b](;B[])(;B[cc]))".as_bytes().to_vec();
        damage.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        if let Err(error) = read_board(&bytes) {
            prop_assert!(!error.to_string().contains(char::is_control));
        }
    }
}

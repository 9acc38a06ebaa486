//! A position as a picture that stands alone: no script, font or image from elsewhere.

use benben_protocol::Ledger;
use benben_protocol::entry::Step;
use benben_rules::{Cell, Diagram, Ground, Layout, Position, Seat, Token};

use crate::{ExportError, caption, text};

const BOARD: f32 = 608.0;
const MARGIN: f32 = 32.0;
const HEADING: f32 = 36.0;
const LINE: f32 = 21.0;
/// A caption longer than this is set smaller, so that it stays on the page.
const LINE_CHARS: f32 = 76.0;

const PAPER: &str = "#fbf7ee";
const INK: &str = "#2b2118";
const SAND: &str = "#e6c27a";
const GOLD: &str = "#ffe9a0";
/// From Okabe and Ito's palette, which stays distinct with colour blindness.
const SEATS: [&str; 4] = ["#e69f00", "#56b4e9", "#2fbf93", "#dd94bc"];

/// Draws a position of any game.
pub fn svg(position: &Position) -> String {
    draw(position, vec![caption::state(position)])
}

/// Draws a game with its players' names: after `ply` moves, or else as it stands.
pub fn game_svg(ledger: &Ledger, ply: Option<usize>) -> Result<String, ExportError> {
    let last = ledger.moves().len();
    let asked = ply.unwrap_or(last);
    if asked > last {
        return Err(ExportError::NoSuchPly { asked, last });
    }
    let position = position_at(ledger, asked);
    let state = if asked == last { caption::result(ledger) } else { caption::state(&position) };
    let lines = [format!("Ply {asked}. {state}")].into_iter().chain(caption::players(ledger));
    Ok(draw(&position, lines.collect()))
}

fn position_at(ledger: &Ledger, ply: usize) -> Position {
    let (mut position, mut moves) = (ledger.setup().start(), 0);
    for step in ledger.steps() {
        moves += usize::from(matches!(step, Step::Move(_)));
        if moves > ply || step.apply(&mut position).is_err() {
            break;
        }
    }
    position
}

fn draw(position: &Position, mut lines: Vec<String>) -> String {
    let (diagram, title) = (position.diagram(), position.about().title);
    lines.extend(diagram.notes.iter().cloned());
    let foot = HEADING + BOARD + 2.0 * MARGIN;
    let (width, height) = (BOARD + 2.0 * MARGIN, foot + LINE * (lines.len() + 1) as f32);
    let mut canvas = Canvas {
        diagram: &diagram,
        pitch: BOARD / diagram.columns.len() as f32,
        out: String::new(),
    };
    canvas.add(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" fill="{INK}" role="img">"#
    ));
    canvas.add(format!("<title>{}</title>", escape(title)));
    canvas.add(format!(r#"<rect width="{width}" height="{height}" fill="{PAPER}"/>"#));
    canvas.write((MARGIN, HEADING - 6.0), 20.0, title);
    canvas.board();
    for (line, number) in lines.iter().zip(1_u8..) {
        let ems: f32 = line.chars().map(|c| if c.is_ascii() { 1.0 } else { 2.0 }).sum();
        let size = (14.0 * LINE_CHARS / ems).floor().min(14.0);
        canvas.write((MARGIN, foot + LINE * f32::from(number)), size, line);
    }
    canvas.add("</svg>".to_owned());
    canvas.out
}

struct Canvas<'a> {
    diagram: &'a Diagram,
    /// The distance between neighbouring cells.
    pitch: f32,
    out: String,
}

impl Canvas<'_> {
    fn board(&mut self) {
        let diagram = self.diagram;
        let rows = diagram.cells.iter().enumerate();
        let cells =
            rows.flat_map(|(y, row)| row.iter().enumerate().map(move |(x, cell)| (x, y, cell)));
        for (column, row, cell) in cells.clone() {
            self.ground(self.centre(column, row), cell.ground, (column + row) % 2 == 1);
        }
        if diagram.layout == Layout::Points {
            self.grid();
        }
        for (column, row, cell) in cells {
            self.tokens(self.centre(column, row), cell);
        }
        self.coordinates();
    }

    fn centre(&self, column: usize, row: usize) -> (f32, f32) {
        let along = |index: usize| MARGIN + self.pitch * (index as f32 + 0.5);
        (along(column), HEADING + along(row))
    }

    fn ground(&mut self, (x, y): (f32, f32), ground: Ground, is_dark: bool) {
        let fill = match (ground, self.diagram.layout) {
            (Ground::Plain, Layout::Squares) if is_dark => "#d9c49c",
            (Ground::Plain | Ground::Home(_), Layout::Squares) => "#f1e6cd",
            (Ground::Plain | Ground::Home(_), Layout::Points) => SAND,
            (Ground::Idle, _) => "#d8d0c0",
            (Ground::Border, _) => "#cf9f4e",
            (Ground::Target, _) => GOLD,
            (Ground::Blocked, _) => "#5d554c",
        };
        let side = self.pitch;
        let (left, top) = (x - side / 2.0, y - side / 2.0);
        self.add(format!(
            r#"<rect x="{left}" y="{top}" width="{side}" height="{side}" fill="{fill}"/>"#
        ));
        if let Ground::Home(seat) = ground {
            let (left, top, side, stroke) = (left + 3.0, top + 3.0, side - 6.0, colour(seat));
            self.add(format!(
                r#"<rect x="{left}" y="{top}" width="{side}" height="{side}" fill="none" stroke="{stroke}" stroke-width="6"/>"#
            ));
        }
    }

    fn grid(&mut self) {
        let last = self.diagram.columns.len().saturating_sub(1);
        let ((left, top), (right, bottom)) = (self.centre(0, 0), self.centre(last, last));
        let crossings = (0..=last).map(|index| self.centre(index, index));
        let path: String =
            crossings.map(|(x, y)| format!("M{x} {top}V{bottom}M{left} {y}H{right}")).collect();
        self.add(format!(r#"<path d="{path}" stroke="{INK}" stroke-opacity="0.6"/>"#));
    }

    fn tokens(&mut self, (x, y): (f32, f32), cell: &Cell) {
        match (cell.ground, self.diagram.layout) {
            _ if !cell.tokens.is_empty() => {}
            (Ground::Home(_), _) => self.label((x, y), 13.0, "home"),
            (Ground::Target, Layout::Squares) => self.label((x, y), 13.0, "goal"),
            _ => {}
        }
        for (level, &token) in cell.tokens.iter().enumerate() {
            let mut stone = |fill: &str| {
                let radius = self.pitch / 2.0 - 1.5;
                self.add(format!(
                    r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{INK}"/>"#
                ));
            };
            match token {
                Token::Black => stone("#16130f"),
                Token::White => stone("#ffffff"),
                Token::Piece { seat, size } => {
                    let slot = Slot { x, y, level, count: cell.tokens.len() };
                    self.pyramid(slot, seat, size);
                }
            }
        }
    }

    /// A stack is seen from the side. Only its top piece shows a point.
    fn pyramid(&mut self, Slot { x, y, level, count }: Slot, seat: Seat, size: u8) {
        let half = self.pitch * (0.2 + 0.08 * f32::from(size));
        let share = self.pitch * 0.84 / (count as f32 + 0.6);
        let base = y + self.pitch * 0.42 - share * level as f32;
        let (height, shoulder) = if level + 1 == count {
            ((share * 1.6).min(half * 2.0), 0.0)
        } else {
            (share, half * 0.75)
        };
        let (top, fill) = (base - height, colour(seat));
        self.add(format!(
            r#"<path d="M{:.1} {base:.1}H{:.1}L{:.1} {top:.1}H{:.1}Z" fill="{fill}" stroke="{INK}" stroke-linejoin="round"/>"#,
            x - half,
            x + half,
            x + shoulder,
            x - shoulder,
        ));
        let font = (share * 0.8).min(14.0);
        self.label((x, base - font * 0.65), font, &text::label(Token::Piece { seat, size }));
    }

    fn coordinates(&mut self) {
        let (near, far) = (MARGIN / 2.0, BOARD + MARGIN * 1.5);
        for (index, (column, row)) in
            self.diagram.columns.iter().zip(&self.diagram.rows).enumerate()
        {
            let (x, y) = self.centre(index, index);
            for edge in [near, far] {
                self.label((x, HEADING + edge), 13.0, column);
                self.label((edge, y), 13.0, row);
            }
        }
    }

    /// Text centred on a point.
    fn label(&mut self, (x, y): (f32, f32), size: f32, text: &str) {
        let (y, text) = (y + size * 0.36, escape(text));
        self.add(format!(
            r#"<text x="{x}" y="{y:.1}" font-size="{size:.1}" text-anchor="middle">{text}</text>"#
        ));
    }

    /// Text that starts at a point.
    fn write(&mut self, (x, y): (f32, f32), size: f32, text: &str) {
        self.add(format!(r#"<text x="{x}" y="{y}" font-size="{size}">{}</text>"#, escape(text)));
    }

    fn add(&mut self, element: String) {
        self.out += &element;
        self.out.push('\n');
    }
}

/// A piece's place: the centre of its square, and its level, from 0, among `count`.
struct Slot {
    x: f32,
    y: f32,
    level: usize,
    count: usize,
}

fn colour(seat: Seat) -> &'static str {
    SEATS[seat.index() % SEATS.len()]
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

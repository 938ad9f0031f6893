//! Pictures of a position: plain text and SVG.

use super::marks::pixel as place;
use super::{Mark, Minority, Position, Seat};
use crate::board::shape::{Point, corners, point};
use crate::board::{CELL_BITS, CELLS, Tower};

/// The box's colours and their paints, in the order in which the seats get them by default.
pub const COLOURS: [(&str, &str); 6] = [
    ("red", "#d8352b"),
    ("black", "#33363c"),
    ("yellow", "#f7d21e"),
    ("green", "#23964f"),
    ("orange", "#f58a1f"),
    ("grey", "#979ea8"),
];

impl Position {
    fn is_mounted(&self, cell: usize) -> bool {
        self.owner(cell).is_some_and(|seat| self.mounted(seat) >> CELL_BITS[cell] & 1 == 1)
    }

    fn status(&self) -> String {
        match self.winner() {
            Some(winner) => format!("{winner} has won in turn {}", self.turn),
            None => {
                let (mover, left) = (self.mover(), self.actions_left());
                let actions = if left == 1 { "action" } else { "actions" };
                format!("Turn {}: {mover} to move, {left} {actions} left", self.turn)
            }
        }
    }

    /// The board in ASCII, with each tower's letter amid its six cells.
    pub fn diagram(&self) -> String {
        let mut grid = [[' '; 49]; 13];
        for cell in 0..CELLS {
            let [Point { x, y: tip }, Point { x: left, y: base }, Point { x: right, .. }] =
                corners(cell);
            let (rising, falling) = if tip < base { ('/', '\\') } else { ('\\', '/') };
            grid[2 * base][4 * left..=4 * right].fill('-');
            grid[tip + base][4 * x - 2] = rising;
            grid[tip + base][4 * x + 2] = falling;
            grid[tip + base][4 * x] = self.owner(cell).map_or(' ', Seat::letter);
            if self.is_mounted(cell) {
                grid[tip + base][4 * x + 1] = '*';
            }
        }
        for Point { x, y } in (0..CELLS).flat_map(corners) {
            grid[2 * y][4 * x] = '+';
        }
        for tower in Tower::all() {
            let Point { x, y } = point(tower);
            let rider = self.claimant(tower).map_or(String::new(), |seat| format!("{seat}*"));
            let label: Vec<char> = format!("({tower}){rider}").chars().collect();
            grid[2 * y][4 * x - 1..][..label.len()].copy_from_slice(&label);
        }
        let mut lines = Vec::from(grid.map(|row| String::from_iter(row).trim_end().to_owned()));
        let seats = self.seats().map(|seat| {
            let goal = format!("{seat} to {}", self.target(seat));
            match self.minority {
                Minority::Off => goal,
                _ => format!("{goal} (controllers: {})", self.controllers(seat)),
            }
        });
        lines.extend([seats.collect::<Vec<_>>().join(", "), self.status()]);
        if self.is_advanced() {
            let riders = self.seats().map(|seat| format!("{seat} {}", self.riders_text(seat)));
            lines.push(format!("Riders (*): {}", riders.collect::<Vec<_>>().join("; ")));
        }
        if !self.house().is_rulebook() {
            lines.push(format!("House rules: {}", self.house()));
        }
        lines.join("\n")
    }

    /// `colours` has each seat's place in [`COLOURS`].
    pub fn svg(&self, colours: &[usize], marks: &[Mark]) -> String {
        let paint = |seat: Seat| COLOURS[colours[seat.index()]].1;
        let label = |x: usize, y: usize, fill: &str, text: String| {
            format!(r#"<text x="{x}" y="{}" fill="{fill}">{text}</text>"#, y + 5)
        };
        let mut svg = String::from(concat!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="380" height="356" "#,
            r#"viewBox="0 0 380 356" font-family="sans-serif" font-size="14" text-anchor="middle">"#
        ));
        for cell in 0..CELLS {
            let points = corners(cell).map(place);
            let outline = points.map(|(x, y)| format!("{x},{y}")).join(" ");
            let fill = self.owner(cell).map_or("#efe7d6", paint);
            svg += &format!(r##"<polygon points="{outline}" fill="{fill}" stroke="#b5aa92"/>"##);
            if let Some(seat) = self.owner(cell) {
                let y = points.iter().map(|point| point.1).sum::<usize>() / 3;
                let ink = if matches!(COLOURS[colours[seat.index()]].0, "red" | "black" | "green") {
                    "#fff"
                } else {
                    "#000"
                };
                svg += &label(points[0].0, y, ink, seat.to_string());
                if self.is_mounted(cell) {
                    svg += &format!(
                        r#"<circle cx="{}" cy="{y}" r="10" fill="none" stroke="{ink}" stroke-width="2"/>"#,
                        points[0].0
                    );
                }
            }
        }
        for tower in Tower::all() {
            let (x, y) = place(point(tower));
            let homing: Vec<Seat> = self.seats().filter(|&s| self.target(s) == tower).collect();
            for (ring, &seat) in homing.iter().enumerate().rev() {
                let (radius, fill) = (15 + 4 * ring, paint(seat));
                svg += &format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>"#);
            }
            if let Some(seat) = self.claimant(tower) {
                let (left, top, fill) = (x - 14, y - 14, paint(seat));
                svg += &format!(
                    r##"<rect x="{left}" y="{top}" width="28" height="28" fill="{fill}" stroke="#000"/>"##
                );
            }
            svg += &format!(r##"<circle cx="{x}" cy="{y}" r="11" fill="#fff" stroke="#555"/>"##);
            svg += &label(x, y, "#000", tower.to_string());
        }
        svg.extend(marks.iter().map(Mark::svg));
        svg + &label(190, 341, "#777", self.status()) + "</svg>"
    }
}

//! Arrows and marks that a person draws on the board.

use std::str::FromStr;

use super::named::Place;
use super::text::{NotationError, quoted, refuse};
use crate::board::action::Action;
use crate::board::cell_of_bit;
use crate::board::shape::{Point, corners, point};

/// Each paint's letter, as in PGN. The first is the default.
const PAINTS: [(char, &str); 4] =
    [('G', "#15781b"), ('R', "#b01010"), ('B', "#1560d0"), ('Y', "#e08a00")];

pub(super) type Pixel = (usize, usize);

pub(super) fn pixel(Point { x, y }: Point) -> Pixel {
    (10 + 30 * x, 10 + 52 * y)
}

fn centre(place: Place) -> Pixel {
    match place {
        Place::Tower(tower) => pixel(point(tower)),
        Place::Cell(bit) => {
            let [a, b, c] = corners(cell_of_bit(bit.into())).map(pixel);
            (a.0, (a.1 + b.1 + c.1) / 3)
        }
    }
}

enum Shape {
    Spot(Pixel),
    Line(Pixel, Pixel),
    Turn(Pixel, bool),
}

/// `18` or `k` marks a place, `18>k` is an arrow between two, and `k+` one round a tower. A
/// capital G, R, B or Y before it chooses the paint.
pub struct Mark {
    paint: &'static str,
    shape: Shape,
}

impl FromStr for Mark {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Mark, NotationError> {
        let painted = |&(letter, paint)| Some((paint, text.strip_prefix(letter)?));
        let (paint, rest) = PAINTS.iter().find_map(painted).unwrap_or((PAINTS[0].1, text));
        let rotation = rest.parse::<Action>().ok().and_then(|a| Some((a.tower()?, a)));
        let places: Option<Vec<Pixel>> =
            rest.split('>').map(|p| Place::read(p).map(centre)).collect();
        let shape = match (rotation, &places.unwrap_or_default()[..]) {
            (_, &[place]) => Shape::Spot(place),
            (_, &[from, to] | &[from, to, _]) if from != to => Shape::Line(from, to),
            (Some((tower, action)), _) => {
                Shape::Turn(pixel(point(tower)), action.is_anticlockwise())
            }
            _ => refuse!(
                "{} is no arrow or mark: write k+, 18>k, 18 or k, after any of the paints G, R, B and Y",
                quoted(text)
            ),
        };
        Ok(Mark { paint, shape })
    }
}

impl Mark {
    pub fn is_arrow(&self) -> bool {
        !matches!(self.shape, Shape::Spot(_))
    }

    pub(super) fn svg(&self) -> String {
        let head = |x: f32, y: f32, degrees: f32| {
            format!(
                r#"<path d="M-7 -6L0 0L-7 6" transform="translate({x} {y}) rotate({degrees})"/>"#
            )
        };
        let drawn = match self.shape {
            Shape::Spot((x, y)) => format!(r#"<circle cx="{x}" cy="{y}" r="14"/>"#),
            Shape::Line((x, y), (u, v)) => {
                let degrees = (v as f32 - y as f32).atan2(u as f32 - x as f32).to_degrees().round();
                format!(r#"<path d="M{x} {y}L{u} {v}"/>{}"#, head(u as f32, v as f32, degrees))
            }
            Shape::Turn((x, y), is_anticlockwise) => {
                // The two ways lie on opposite sides of the tower, so that both can be shown.
                let flip = if is_anticlockwise { -1 } else { 1 };
                let arc = r#"<path d="M-19 -11A22 22 0 0 1 19 -11"/>"#;
                let head = head(19.0, -11.0, 50.0);
                format!(r#"<g transform="translate({x} {y}) scale(1 {flip})">{arc}{head}</g>"#)
            }
        };
        let line = r#"fill="none" stroke-linecap="round" stroke-linejoin="round""#;
        let stroke = |paint, width| {
            format!(r#"<g {line} stroke="{paint}" stroke-width="{width}">{drawn}</g>"#)
        };
        stroke("#fff", 7) + &stroke(self.paint, 4)
    }
}

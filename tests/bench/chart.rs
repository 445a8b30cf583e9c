//! The ratios as an SVG: a line for each piece of work, with a dot for each engine.

use std::fmt::{self, Write};

use colure::Engine;

use crate::report::Section;

const WIDTH: usize = 860;
const LINE: usize = 16;
const TOP: usize = 60;
const TICKS: [f64; 9] = [0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0];
const COLOURS: [(Option<Engine>, &str, &str); 3] = [
    (Some(Engine::Sail), "Sail", "#0072b2"),
    (Some(Engine::Spark), "Spark", "#e69f00"),
    (None, "no engine", "#009e73"),
];

/// On a logarithmic scale.
fn x(ratio: f64) -> f64 {
    (620.0 + 130.0 * ratio.log10()).clamp(280.0, 850.0).round()
}

fn dot(svg: &mut String, x: f64, y: usize, colour: &str) -> fmt::Result {
    writeln!(svg, r#"<circle cx="{x}" cy="{}" r="4" fill="{colour}" opacity="0.85"/>"#, y - 4)
}

pub fn svg(sections: &[Section]) -> Result<String, fmt::Error> {
    let (mut rows, mut y) = (String::new(), TOP);
    for Section { title, figures } in sections {
        y += 2 * LINE;
        writeln!(rows, r#"<text x="10" y="{y}" font-weight="bold">{title}</text>"#)?;
        for (index, first) in figures.iter().enumerate() {
            if figures[..index].iter().any(|earlier| earlier.work == first.work) {
                continue;
            }
            y += LINE;
            writeln!(rows, r#"<text x="20" y="{y}">{}</text>"#, first.work.replace('`', ""))?;
            for figure in figures.iter().filter(|figure| figure.work == first.work) {
                if let Some(x) = figure.limit.map(x) {
                    writeln!(rows, r#"<path d="M{x} {}v12" stroke="crimson"/>"#, y - 10)?;
                }
                for (_, _, colour) in COLOURS.iter().filter(|entry| entry.0 == figure.engine) {
                    dot(&mut rows, x(figure.times.ratio()), y, colour)?;
                }
            }
        }
    }

    let height = y + LINE;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
<text x="10" y="20">Colure's time divided by the other's. Left is faster, and the red mark is the target.</text>
"#
    );
    for (left, (_, name, colour)) in [580.0, 650.0, 730.0].into_iter().zip(COLOURS) {
        dot(&mut svg, left, 20, colour)?;
        writeln!(svg, r#"<text x="{}" y="20">{name}</text>"#, left + 8.0)?;
    }
    for tick in TICKS {
        let (x, colour) = (x(tick), if tick == 1.0 { "gray" } else { "gainsboro" });
        writeln!(svg, r#"<path d="M{x} {TOP}V{height}" stroke="{colour}"/>"#)?;
        writeln!(svg, r#"<text x="{x}" y="{}" text-anchor="middle">{tick}</text>"#, TOP - 6)?;
    }
    Ok(svg + &rows + "</svg>\n")
}

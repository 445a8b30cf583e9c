//! Lineage as a Mermaid flowchart.

use std::collections::BTreeSet;

use super::{Influence, Lineage};

impl Lineage {
    /// A Mermaid flowchart with a box for each source. A solid arrow feeds a column, and a dotted
    /// one does not.
    ///
    /// ```no_run
    /// # fn job(lineage: colure::Lineage) -> std::io::Result<()> {
    /// std::fs::write("lineage.mmd", lineage.to_mermaid())
    /// # }
    /// ```
    pub fn to_mermaid(&self) -> String {
        let outputs = self.columns.iter().map(|column| &column.influences).enumerate();
        let targets = outputs
            .map(|(place, all)| (format!("o{place}"), all))
            .chain([("output".into(), &self.rows)]);
        let arrows = Vec::from_iter(
            targets.flat_map(|(target, all)| all.iter().map(move |it| (it, target.clone()))),
        );
        let inputs = Vec::from_iter(BTreeSet::from_iter(
            arrows.iter().map(|(it, _)| (&it.source, &it.column)),
        ));
        let node = |input| format!("i{}", inputs.partition_point(|known| *known < input));

        let mut lines = vec!["flowchart LR".to_owned()];
        for (place, columns) in inputs.chunk_by(|a, b| a.0 == b.0).enumerate() {
            lines.push(format!("  subgraph s{place}[{}]", label(columns[0].0)));
            lines.extend(
                columns.iter().map(|input| format!("    {}[{}]", node(*input), label(input.1))),
            );
            lines.push("  end".into());
        }
        lines.push("  subgraph output".into());
        lines.extend(
            self.columns
                .iter()
                .enumerate()
                .map(|(place, it)| format!("    o{place}[{}]", label(&it.name))),
        );
        lines.push("  end".into());
        for (Influence { source, column, role, closures }, target) in &arrows {
            let text = label([&[format!("{role:?}")], &closures[..]].concat().join(" ").as_str());
            let arrow = if role.feeds() { "-->" } else { "-.->" };
            lines.push(format!("  {} {arrow}|{text}| {target}", node((source, column))));
        }
        lines.join("\n") + "\n"
    }
}

/// Quotes the text for Mermaid, and escapes each character that could be syntax as an entity code.
fn label(text: &str) -> String {
    let escaped = text.chars().map(|c| match c.is_alphanumeric() || " _./:-=".contains(c) {
        true => c.to_string(),
        false => format!("#{};", u32::from(c)),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

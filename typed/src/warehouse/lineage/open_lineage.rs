//! Lineage as OpenLineage's column lineage facet.

use serde_json::{Map, Value, json};

use super::{Influence, Lineage, Role};

const SCHEMA: &str = "https://openlineage.io/spec/facets/1-2-0/ColumnLineageDatasetFacet.json#/$defs/ColumnLineageDatasetFacet";
const PRODUCER: &str = concat!("pkg:cargo/colure@", env!("CARGO_PKG_VERSION"));

impl Lineage {
    /// The JSON of OpenLineage's `columnLineage` facet, version 1-2-0, for the output dataset of a
    /// run event.
    ///
    /// ```no_run
    /// # fn job(lineage: colure::Lineage) -> std::io::Result<()> {
    /// std::fs::write("facet.json", lineage.to_open_lineage())
    /// # }
    /// ```
    pub fn to_open_lineage(&self) -> String {
        let inputs = |all: &[Influence]| {
            let same_column = all.chunk_by(|a, b| (&a.source, &a.column) == (&b.source, &b.column));
            Vec::from_iter(same_column.map(input_field))
        };
        let fields = self
            .columns
            .iter()
            .map(|it| (it.name.clone(), json!({ "inputFields": inputs(&it.influences) })));
        let facet = json!({
            "_producer": PRODUCER,
            "_schemaURL": SCHEMA,
            "fields": Map::from_iter(fields),
            "dataset": inputs(&self.rows),
        });
        format!("{facet:#}")
    }
}

/// The entry for one source column, given all the roles that it has.
fn input_field(roles: &[Influence]) -> Value {
    let (namespace, name) = dataset(&roles[0].source);
    let transformations = Vec::from_iter(roles.iter().map(transformation));
    json!({ "namespace": namespace, "name": name, "field": roles[0].column, "transformations": transformations })
}

/// Splits a source into OpenLineage's namespace and name: for a file, its store and its path there.
fn dataset(source: &str) -> (&str, &str) {
    match source.split_once("://") {
        Some(("file", path)) => ("file", path),
        Some((scheme, rest)) => {
            let (store, path) =
                source.split_at(scheme.len() + "://".len() + rest.find('/').unwrap_or(rest.len()));
            (store, path.trim_start_matches('/'))
        }
        None if source.contains('/') => ("file", source),
        None => ("default", source),
    }
}

fn transformation(influence: &Influence) -> Value {
    let subtype = match influence.role {
        Role::Copied => "IDENTITY",
        Role::Computed => "TRANSFORMATION",
        Role::Aggregated => "AGGREGATION",
        Role::Window => "WINDOW",
        Role::Sort => "SORT",
        Role::Group => "GROUP_BY",
        Role::Join => "JOIN",
        Role::Filter => "FILTER",
    };
    let kind = if influence.role.feeds() { "DIRECT" } else { "INDIRECT" };
    json!({ "type": kind, "subtype": subtype, "description": influence.closures.join(", ") })
}

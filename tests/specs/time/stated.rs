//! The options that a field states for its text and for a missing column.

use colure::prelude::*;
use colure_runtime::{Capabilities, Engine};

#[derive(Row)]
struct Entry<T> {
    #[row(default)]
    count: u8,
    #[row(default)]
    extra: Option<T>,
    #[row(format = "%d.%m.%Y")]
    day: Option<NaiveDate>,
    #[row(default, format = "%F %I:%M %p %z")]
    at: DateTime<Utc>,
}

#[test]
fn fields_carry_their_default_and_format() {
    let engine = Capabilities::new(Engine::Spark, (4, 2));
    let fields = Entry::<String>::row_type().columns();
    let defaults = fields.iter().map(|field| Some(field.default_column(engine)?.as_integer()));
    assert_eq!(defaults.collect::<Vec<_>>(), [Some(Some(0)), Some(None), None, Some(Some(0))]);
    let formats: Vec<_> = fields.iter().map(|field| field.format).collect();
    assert_eq!(formats, [None, None, Some("%d.%m.%Y"), Some("%F %I:%M %p %z")]);
}

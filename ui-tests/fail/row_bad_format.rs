use colure::prelude::*;

#[derive(Row)]
struct Unknown {
    #[row(format = "%G-%V-%u")]
    day: NaiveDate,
}

#[derive(Row)]
struct NoDay {
    #[row(format = "%m/%Y")]
    day: NaiveDate,
}

#[derive(Row)]
struct NoMinute {
    #[row(format = "%F %H")]
    at: NaiveDateTime,
}

#[derive(Row)]
struct Unfit {
    #[row(format = "%F %T")]
    day: Option<NaiveDate>,
    #[row(format = "%F")]
    text: String,
}

#[derive(Row)]
struct Valued {
    #[row(default = 1)]
    count: i32,
}

fn main() {}

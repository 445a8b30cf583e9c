#[path = "../../ui-tests/fail/time_format_not_literal.rs"]
mod time_format_not_literal;
#[path = "../../ui-tests/fail/time_local_now_in_closure.rs"]
mod time_local_now_in_closure;
#[path = "../../ui-tests/fail/time_local_zone.rs"]
mod time_local_zone;
#[path = "../../ui-tests/fail/time_minute_of_date.rs"]
mod time_minute_of_date;
#[path = "../../ui-tests/fail/time_now_in_closure.rs"]
mod time_now_in_closure;
#[path = "../../ui-tests/fail/time_own_calendar_trait.rs"]
mod time_own_calendar_trait;
#[path = "../../ui-tests/fail/time_unknown_specifier.rs"]
mod time_unknown_specifier;

use colure::Row;

#[derive(Row)]
struct Marker;

#[derive(Row)]
enum Never {}

fn main() {
    <(Marker, Never)>::row_type();
}

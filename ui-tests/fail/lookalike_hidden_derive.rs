use colure::prelude::*;

#[derive(Row)]
/* #[derive(PartialEq)] */
struct Commented(i32);

#[derive(Row)]
#[cfg_attr(any(), derive(PartialEq))]
struct Disabled(i32);

#[derive(Row)]
#[doc = "derive(PartialEq)"]
struct Quoted(i32);

macro_rules! always_equal {
    ($($ty:ty)*) => {$(
        impl PartialEq for $ty {
            fn eq(&self, _: &Self) -> bool {
                true
            }
        }
    )*};
}
always_equal!(Commented Disabled Quoted);

fn job(ids: TypedDataset<i32>) {
    let _ = query!(ids.filter(|id| Commented(1) == Commented(*id)));
    let _ = query!(ids.filter(|id| Disabled(1) == Disabled(*id)));
    let _ = query!(ids.filter(|id| Quoted(1) == Quoted(*id)));
}

fn main() {}

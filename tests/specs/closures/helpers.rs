use colure_tests::edges::{Pair, halfway, pairs};
use colure_tests::specs;

use super::structs::{Addr, Shape, Site, sites};

mod rules {
    use super::Addr;

    const HOME: &str = "Oslo";

    #[colure::function]
    pub fn is_home(addr: &Addr) -> bool {
        addr.city == HOME
    }

    #[colure::function]
    pub fn label<'a>(addr: &'a Addr, fallback: &'a str) -> &'a str {
        if !self::is_home(addr) {
            return fallback;
        }
        addr.zip.as_deref().unwrap_or(&addr.city)
    }

    #[colure::function]
    pub fn ratio(a: i32, b: i32) -> i32 {
        a / b
    }
}

use rules::{is_home as is_local, ratio};

#[colure::function]
impl Shape {
    fn square(side: i32) -> Self {
        Self::Rect { width: side, height: Some(side) }
    }

    fn area(&self) -> Option<f64> {
        Some(match *self {
            Self::Point => 0.0,
            Self::Circle(radius) => std::f64::consts::PI * radius * radius,
            Self::Rect { width, height } => f64::from(width * height?),
        })
    }
}

#[colure::function]
impl Site {
    fn is_large(&self) -> bool {
        self.shape.area() > Self::threshold()
    }

    fn threshold() -> Option<f64> {
        Shape::square(1).area()
    }

    fn moved(mut self, city: &str) -> Self {
        self.addr.city = city.to_string();
        Self { id: 0, ..self }
    }
}

specs! {
    from_another_crate(pairs::<i32, i32>()) {
        |r: &Pair<i32>| (halfway(r.a, 7), r.sum(), colure_tests::edges::halfway(r.a, r.b));
    }
    functions_and_methods(sites()) {
        |r: &Site| is_local(&r.addr);
        |r: &Site| (rules::label(&r.addr, "abroad").to_string(), r.previous.as_ref().map(is_local));
        |r: &Site| {
            (
                r.is_large(),
                Site::is_large(r),
                r.shape.area(),
                Shape::square(r.id),
                Some(&r.shape).and_then(Shape::area),
            )
        };
        |r: &Site| r.clone().moved("Rome");
        |r: &Site| r.id != 0 && ratio(10, r.id) > 1;
        #[Panics] |r: &Site| ratio(10, r.id);
    }
}

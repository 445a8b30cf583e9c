use colure::prelude::*;
use colure_tests::specs;

#[derive(Row, Debug, Clone, PartialEq, PartialOrd, Default)]
pub struct Addr {
    pub city: String,
    #[row(rename = "zip.`code` x")]
    pub zip: Option<String>,
}

#[derive(Row, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
#[row(rename_all = "lowercase")]
pub enum Status {
    Open,
    #[default]
    Held,
    Closed,
}

#[derive(Row, Debug, Clone, PartialEq, PartialOrd)]
pub enum Shape {
    Point,
    Circle(f64),
    Rect { width: i32, height: Option<i32> },
}

#[derive(Row, Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Meters(pub i32);

#[derive(Row, Debug, Clone, PartialEq)]
pub struct Tagged<T>(pub Status, pub T);

#[derive(Row, Debug, Clone, PartialEq)]
pub struct Site {
    pub id: i32,
    pub addr: Addr,
    pub previous: Option<Addr>,
    pub status: Status,
    pub shape: Shape,
    pub height: Meters,
    pub pair: (u8, Option<bool>),
    pub sizes: Vec<i32>,
}

pub fn sites() -> Vec<Site> {
    let addrs = [("Oslo", None), ("Oslo", Some("1")), ("", Some(""))]
        .map(|(city, zip)| Addr { city: city.into(), zip: zip.map(Into::into) });
    let shapes = [
        Shape::Point,
        Shape::Circle(1.5),
        Shape::Circle(f64::NAN),
        Shape::Rect { width: 2, height: None },
        Shape::Rect { width: 0, height: Some(3) },
    ];
    let site = |n: usize| Site {
        id: n as i32 - 3,
        addr: addrs[n % 3].clone(),
        previous: addrs.get(n % 4).cloned(),
        status: [Status::Open, Status::Held, Status::Closed][n / 2 % 3],
        shape: shapes[n % 5].clone(),
        height: Meters(n as i32 % 4),
        pair: ((n * 50) as u8, [None, Some(true), Some(false)][n % 3]),
        sizes: (0..n as i32 % 5).collect(),
    };
    (0..24).map(site).collect()
}

const HOME: (Status, (Meters, &str)) = (Status::Open, (Meters(2), "Oslo"));

specs! {
    fields_and_literals(sites()) {
        |r: &Site| r.clone();
        |r: &Site| Site { id: r.id + 1, addr: Addr { zip: None, ..r.addr.clone() }, ..r.clone() };
        |r: &Site| {
            (
                r.addr.city.clone(),
                r.pair.0,
                (r.height.0, r.previous.clone().map(|addr| addr.zip).flatten()),
            )
        };
        |r: &Site| {
            (
                r.previous.clone().unwrap_or_default(),
                Addr::default(),
                Addr { city: "x".into(), ..Default::default() },
            )
        };
        |r: &Site| if r.id > 2 { r.addr.clone() } else { Addr { city: String::new(), zip: None } };
        |r: &Site| r.previous.as_ref().map(|_| (1, Meters(r.id), Tagged(r.status, r.id)));
        |r: &Site| {
            (
                r.height == HOME.1.0,
                r.addr.city == HOME.1.1,
                vec![r.id, 1],
                vec![r.previous.clone(), None],
            )
        };
        |r: &Site| r.previous.clone().unwrap_or(r.addr.clone()).city.is_empty();
    }
    comparisons(sites()) {
        |r: &Site| {
            (
                Some(&r.addr) == r.previous.as_ref(),
                Some(&r.addr) < r.previous.as_ref(),
                *r == r.clone(),
            )
        };
        |r: &Site| {
            (
                (r.id, r.pair) <= (3, (44, None)),
                r.height > Meters(1),
                r.sizes == [0, 1],
                r.sizes < vec![0, 2],
            )
        };
        |r: &Site| (r.status > Status::Open, r.status == Status::default());
        |r: &Site| {
            (
                r.shape == Shape::Circle(1.5),
                r.shape == r.shape,
                r.shape < Shape::Rect { width: 2, height: Some(1) },
            )
        };
        |r: &Site| r.status != Status::Closed;
        #[Panics]
        |r: &Site| {
            let _unused = 1 / (r.id + 3);
            Shape::Rect { width: r.id, height: None } <= r.shape
        };
    }
}

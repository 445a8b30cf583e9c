//! The ten group-by and five join questions of the H2O db-benchmark, on tables of its shapes.

use std::error::Error;

use colure::prelude::*;
use colure_tests::sql::create_view;
use tpch::data;

use super::{Port, draw};

/// The distinct values of a column with few.
const FEW: i64 = 100;

#[derive(Row, Clone)]
pub struct Fact {
    id1: String,
    id2: String,
    id3: String,
    id4: i32,
    id5: i32,
    id6: i32,
    v1: i32,
    v2: i32,
    v3: f64,
}

#[derive(Row, Clone)]
pub struct Left {
    id1: i32,
    id2: i32,
    id3: i32,
    id4: String,
    id5: String,
    id6: String,
    v1: f64,
}

#[derive(Row)]
pub struct Small {
    id1: i32,
    id4: String,
    v2: f64,
}

#[derive(Row)]
pub struct Medium {
    id1: i32,
    id2: i32,
    id4: String,
    id5: String,
    v2: f64,
}

#[derive(Row)]
pub struct Big {
    id1: i32,
    id2: i32,
    id3: i32,
    id4: String,
    id5: String,
    id6: String,
    v2: f64,
}

/// The last join's row, which has more columns than a tuple can.
#[derive(Row)]
struct Widest {
    #[row(flatten)]
    x: Left,
    a: i32,
    b: i32,
    c: String,
    d: String,
    e: String,
    v2: f64,
}

pub struct Tables {
    facts: TypedDataset<Fact>,
    x: TypedDataset<Left>,
    small: TypedDataset<Small>,
    medium: TypedDataset<Medium>,
    big: TypedDataset<Big>,
}

impl Tables {
    /// Makes the files if they are missing, and a view of each. A join matches nine rows in ten.
    pub async fn open(session: &Session, rows: i64) -> Result<Self, Box<dyn Error>> {
        let folder = data::cache(&format!("h2o-{rows}"))?;
        let (few, some, many) = (FEW.min(rows / 400), (rows / 1000).max(10), (rows / FEW).max(10));
        let number = |row, column, limit| draw(row, column, limit) as i32 + 1;
        let float = |row, column| draw(row, column, 100_000_000) as f64 / 1e6;
        let name = |id: i32| format!("id{id}");
        data::write(&folder, "facts", || {
            (0..rows).map(|row| Fact {
                id1: format!("id{:03}", number(row, 1, few)),
                id2: format!("id{:03}", number(row, 2, few)),
                id3: format!("id{:010}", number(row, 3, many)),
                id4: number(row, 4, few),
                id5: number(row, 5, few),
                id6: number(row, 6, many),
                v1: number(row, 7, 5),
                v2: number(row, 8, 15),
                v3: float(row, 9),
            })
        })?;
        let left = |row, id3| {
            let (id1, id2) = (number(row, 1, 10), number(row, 2, some));
            Left {
                id1,
                id2,
                id3,
                id4: name(id1),
                id5: name(id2),
                id6: name(id3),
                v1: float(row, 3),
            }
        };
        let shuffled = |row: i64| (row * 7919 % rows) as i32 + 1;
        data::write(&folder, "x", || (0..rows).map(|row| left(row, shuffled(row))))?;
        data::write(&folder, "small", || {
            (2..12).map(|id1| Small { id1, id4: name(id1), v2: float(id1.into(), 4) })
        })?;
        data::write(&folder, "medium", || {
            (0..some).map(|row| {
                let (id1, id2) = (number(row, 5, 10), (row + some / 10) as i32 + 1);
                Medium { id1, id2, id4: name(id1), id5: name(id2), v2: float(row, 6) }
            })
        })?;
        data::write(&folder, "big", || {
            (0..rows).map(|row| {
                let Left { id1, id2, id3, id4, id5, id6, v1 } =
                    left(row + rows, shuffled(row * 3) + rows as i32 / 10);
                Big { id1, id2, id3, id4, id5, id6, v2: v1 }
            })
        })?;
        for table in ["facts", "x", "small", "medium", "big"] {
            create_view(session, &folder, table).await?;
        }
        let (read, file) = (session.read(), |table: &str| folder.join(format!("{table}.parquet")));
        Ok(Self {
            facts: read.parquet(file("facts")).await?,
            x: read.parquet(file("x")).await?,
            small: read.parquet(file("small")).await?,
            medium: read.parquet(file("medium")).await?,
            big: read.parquet(file("big")).await?,
        })
    }
}

pub const ALL: [Port<Tables>; 15] = [
    Port {
        name: "G1",
        closures: |t| {
            Box::new(query!(
                t.facts
                    .group_by(|f| f.id1.clone())
                    .map_groups(|id, rows| (id, rows.iter().map(|f| i64::from(f.v1)).sum::<i64>()))
            ))
        },
        sql: "SELECT id1, sum(v1) FROM facts GROUP BY id1",
    },
    Port {
        name: "G2",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| (f.id1.clone(), f.id2.clone())).map_groups(
                |(a, b), rows| { (a, b, rows.iter().map(|f| i64::from(f.v1)).sum::<i64>()) }
            )))
        },
        sql: "SELECT id1, id2, sum(v1) FROM facts GROUP BY id1, id2",
    },
    Port {
        name: "G3",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| f.id3.clone()).map_groups(|id, rows| {
                (
                    id,
                    rows.iter().map(|f| i64::from(f.v1)).sum::<i64>(),
                    rows.iter().map(|f| f.v3).mean(),
                )
            })))
        },
        sql: "SELECT id3, sum(v1), avg(v3) FROM facts GROUP BY id3",
    },
    Port {
        name: "G4",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| f.id4).map_groups(|id, rows| (
                id,
                rows.iter().map(|f| f64::from(f.v1)).mean(),
                rows.iter().map(|f| f64::from(f.v2)).mean(),
                rows.iter().map(|f| f.v3).mean(),
            ))))
        },
        sql: "SELECT id4, avg(v1), avg(v2), avg(v3) FROM facts GROUP BY id4",
    },
    Port {
        name: "G5",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| f.id6).map_groups(|id, rows| (
                id,
                rows.iter().map(|f| i64::from(f.v1)).sum::<i64>(),
                rows.iter().map(|f| i64::from(f.v2)).sum::<i64>(),
                rows.iter().map(|f| f.v3).sum::<f64>(),
            ))))
        },
        sql: "SELECT id6, sum(v1), sum(v2), sum(v3) FROM facts GROUP BY id6",
    },
    Port {
        name: "G6",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| (f.id4, f.id5)).map_groups(|(a, b), rows| {
                (
                    a,
                    b,
                    rows.iter().map(|f| f.v3).median(),
                    rows.iter().map(|f| f.v3).sample_std_dev(),
                )
            })))
        },
        sql: "SELECT id4, id5, median(v3), stddev(v3) FROM facts GROUP BY id4, id5",
    },
    Port {
        name: "G7",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| f.id3.clone()).map_groups(|id, rows| {
                let ends = rows.iter().map(|f| f.v1).max().zip(rows.iter().map(|f| f.v2).min());
                (id, ends.map(|(most, least)| most - least))
            })))
        },
        sql: "SELECT id3, max(v1) - min(v2) FROM facts GROUP BY id3",
    },
    Port {
        name: "G8",
        closures: |t| {
            Box::new(query!(
                t.facts.map(|f| (f.id6, f.v3)).group_by(|f| f.0).top_by_key(2, |f| Ordered(f.1))
            ))
        },
        sql: "SELECT id6, v3 FROM (SELECT id6, v3, row_number() OVER (PARTITION BY id6 ORDER BY \
              v3 DESC) AS place FROM facts) WHERE place <= 2",
    },
    Port {
        name: "G9",
        closures: |t| {
            Box::new(query!(t.facts.group_by(|f| (f.id2.clone(), f.id4)).map_groups(
                |(a, b), rows| {
                    (
                        a,
                        b,
                        rows.iter()
                            .map(|f| (f64::from(f.v1), f64::from(f.v2)))
                            .correlation()
                            .map(|r| r * r),
                    )
                }
            )))
        },
        sql: "SELECT id2, id4, pow(corr(v1, v2), 2) FROM facts GROUP BY id2, id4",
    },
    Port {
        name: "G10",
        closures: |t| {
            Box::new(query!(
                t.facts
                    .group_by(|f| (
                        f.id1.clone(),
                        f.id2.clone(),
                        f.id3.clone(),
                        f.id4,
                        f.id5,
                        f.id6
                    ))
                    .map_groups(|(a, b, c, d, e, f), rows| (
                        a,
                        b,
                        c,
                        d,
                        e,
                        f,
                        rows.iter().map(|f| f.v3).sum::<f64>(),
                        rows.len()
                    ))
            ))
        },
        sql: "SELECT id1, id2, id3, id4, id5, id6, sum(v3), count(*) FROM facts GROUP BY id1, \
              id2, id3, id4, id5, id6",
    },
    Port {
        name: "J1",
        closures: |t| {
            Box::new(query!(
                t.x.join(&t.small, |x| x.id1, |s| s.id1)
                    .map(|(x, s)| (x.id1, x.id2, x.id3, x.id4, x.id5, x.id6, x.v1, s.id4, s.v2))
            ))
        },
        sql: "SELECT x.*, s.id4 AS a, v2 FROM x JOIN small s ON x.id1 = s.id1",
    },
    Port {
        name: "J2",
        closures: |t| {
            Box::new(query!(t.x.join(&t.medium, |x| x.id2, |m| m.id2).map(|(x, m)| (
                x.id1, x.id2, x.id3, x.id4, x.id5, x.id6, x.v1, m.id1, m.id4, m.id5, m.v2
            ))))
        },
        sql: "SELECT x.*, m.id1 AS a, m.id4 AS b, m.id5 AS c, v2 FROM x JOIN medium m ON x.id2 \
              = m.id2",
    },
    Port {
        name: "J3",
        closures: |t| {
            Box::new(query!(t.x.left_join(&t.medium, |x| x.id2, |m| m.id2).map(|(x, m)| {
                let (id1, v2) = (m.as_ref().map(|m| m.id1), m.as_ref().map(|m| m.v2));
                let (id4, id5) = (m.as_ref().map(|m| m.id4.clone()), m.map(|m| m.id5));
                (x.id1, x.id2, x.id3, x.id4, x.id5, x.id6, x.v1, id1, id4, id5, v2)
            })))
        },
        sql: "SELECT x.*, m.id1 AS a, m.id4 AS b, m.id5 AS c, v2 FROM x LEFT JOIN medium m ON \
              x.id2 = m.id2",
    },
    Port {
        name: "J4",
        closures: |t| {
            Box::new(query!(t.x.join(&t.medium, |x| x.id5.clone(), |m| m.id5.clone()).map(
                |(x, m)| (
                    x.id1, x.id2, x.id3, x.id4, x.id5, x.id6, x.v1, m.id1, m.id2, m.id4, m.v2
                )
            )))
        },
        sql: "SELECT x.*, m.id1 AS a, m.id2 AS b, m.id4 AS c, v2 FROM x JOIN medium m ON x.id5 \
              = m.id5",
    },
    Port {
        name: "J5",
        closures: |t| {
            Box::new(query!(t.x.join(&t.big, |x| x.id3, |b| b.id3).map(|(x, b)| Widest {
                x,
                a: b.id1,
                b: b.id2,
                c: b.id4,
                d: b.id5,
                e: b.id6,
                v2: b.v2
            })))
        },
        sql: "SELECT x.*, b.id1 AS a, b.id2 AS b, b.id4 AS c, b.id5 AS d, b.id6 AS e, v2 FROM x \
              JOIN big b ON x.id3 = b.id3",
    },
];

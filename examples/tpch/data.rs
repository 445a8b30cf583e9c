//! Makes the tables as Parquet files, once for each scale factor.

use std::error::Error;
use std::path::{Path, PathBuf};

use colure::prelude::*;
use colure_runtime::codec::encode_rows;
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;
use tempfile::NamedTempFile;
use tpchgen::dates::TPCHDate;
use tpchgen::decimal::TPCHDecimal;
use tpchgen::generators::{
    CustomerGenerator, LineItemGenerator, NationGenerator, OrderGenerator, PartGenerator,
    PartSuppGenerator, RegionGenerator, SupplierGenerator,
};

use crate::rows::{Customer, LineItem, Nation, Order, Part, Region, Stock, Supplier};

const ROWS_IN_MEMORY: usize = 16_384;

/// The folder with a file for each table. Files that are missing are generated.
pub fn generate(scale: f64) -> Result<PathBuf, Box<dyn Error>> {
    let folder = cache(&format!("tpch-{scale}"))?;
    write(&folder, "region", || {
        RegionGenerator::new(scale, 1, 1).into_iter().map(|r| Region {
            key: r.r_regionkey,
            name: r.r_name.to_string(),
            comment: r.r_comment.to_string(),
        })
    })?;
    write(&folder, "nation", || {
        NationGenerator::new(scale, 1, 1).into_iter().map(|n| Nation {
            key: n.n_nationkey,
            name: n.n_name.to_string(),
            region_key: n.n_regionkey,
            comment: n.n_comment.to_string(),
        })
    })?;
    write(&folder, "part", || {
        PartGenerator::new(scale, 1, 1).into_iter().map(|p| Part {
            key: p.p_partkey,
            name: p.p_name.to_string(),
            manufacturer: p.p_mfgr.to_string(),
            brand: p.p_brand.to_string(),
            kind: p.p_type.to_string(),
            size: p.p_size,
            container: p.p_container.to_string(),
            retail_price: money(p.p_retailprice),
            comment: p.p_comment.to_string(),
        })
    })?;
    write(&folder, "supplier", || {
        SupplierGenerator::new(scale, 1, 1).into_iter().map(|s| Supplier {
            key: s.s_suppkey,
            name: s.s_name.to_string(),
            address: s.s_address.to_string(),
            nation_key: s.s_nationkey,
            phone: s.s_phone.to_string(),
            balance: money(s.s_acctbal),
            comment: s.s_comment,
        })
    })?;
    write(&folder, "partsupp", || {
        PartSuppGenerator::new(scale, 1, 1).into_iter().map(|ps| Stock {
            part_key: ps.ps_partkey,
            supplier_key: ps.ps_suppkey,
            available: ps.ps_availqty,
            cost: money(ps.ps_supplycost),
            comment: ps.ps_comment.to_string(),
        })
    })?;
    write(&folder, "customer", || {
        CustomerGenerator::new(scale, 1, 1).into_iter().map(|c| Customer {
            key: c.c_custkey,
            name: c.c_name.to_string(),
            address: c.c_address.to_string(),
            nation_key: c.c_nationkey,
            phone: c.c_phone.to_string(),
            balance: money(c.c_acctbal),
            segment: c.c_mktsegment.to_string(),
            comment: c.c_comment.to_string(),
        })
    })?;
    write(&folder, "orders", || {
        OrderGenerator::new(scale, 1, 1).into_iter().map(|o| Order {
            key: o.o_orderkey,
            customer_key: o.o_custkey,
            status: o.o_orderstatus.to_string(),
            total_price: money(o.o_totalprice),
            date: day(o.o_orderdate),
            priority: o.o_orderpriority.to_string(),
            clerk: o.o_clerk.to_string(),
            ship_priority: o.o_shippriority,
            comment: o.o_comment.to_string(),
        })
    })?;
    write(&folder, "lineitem", || {
        LineItemGenerator::new(scale, 1, 1).into_iter().map(|l| LineItem {
            order_key: l.l_orderkey,
            part_key: l.l_partkey,
            supplier_key: l.l_suppkey,
            number: l.l_linenumber,
            quantity: l.l_quantity.into(),
            price: money(l.l_extendedprice),
            discount: money(l.l_discount),
            tax: money(l.l_tax),
            return_flag: l.l_returnflag.to_string(),
            status: l.l_linestatus.to_string(),
            shipped: day(l.l_shipdate),
            due: day(l.l_commitdate),
            received: day(l.l_receiptdate),
            instructions: l.l_shipinstruct.to_string(),
            ship_mode: l.l_shipmode.to_string(),
            comment: l.l_comment.to_string(),
        })
    })?;
    Ok(folder)
}

/// A folder under `target/data`, which is kept between runs.
pub fn cache(name: &str) -> std::io::Result<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target/data").join(name);
    std::fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Writes `table.parquet`, unless it is there already.
pub fn write<T: Row, I: Iterator<Item = T>>(
    folder: &Path,
    table: &str,
    rows: impl FnOnce() -> I,
) -> Result<(), Box<dyn Error>> {
    let path = folder.join(format!("{table}.parquet"));
    if path.exists() {
        return Ok(());
    }
    // The file gets its name when it is whole, so an interrupted run leaves nothing to reuse.
    let file = NamedTempFile::new_in(folder)?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let schema = encode_rows::<T>(&[])?.schema();
    let mut writer = ArrowWriter::try_new(file.as_file(), schema, Some(properties))?;
    let mut rows = rows().peekable();
    while rows.peek().is_some() {
        let chunk: Vec<T> = rows.by_ref().take(ROWS_IN_MEMORY).collect();
        writer.write(&encode_rows(&chunk)?)?;
    }
    writer.close()?;
    file.persist(path)?;
    Ok(())
}

fn money(cents: TPCHDecimal) -> Decimal {
    Decimal::new(cents.into_inner(), 2)
}

fn day(date: TPCHDate) -> NaiveDate {
    DateTime::UNIX_EPOCH.date_naive() + TimeDelta::days(date.to_unix_epoch().into())
}

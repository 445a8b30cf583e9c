"""The selective filter and the grouping with Python UDFs. `opaque.rs` runs this."""

import os
import sys
from decimal import Decimal

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F


def is_large(amount: Decimal) -> bool:
    return amount > 9600


def key(country: str) -> str:
    return country


def run(sales: DataFrame, job: str) -> str:
    if job == "filter":
        result = sales.filter(F.udf(is_large, "boolean")("amount")).agg(F.sum("quantity"))
    else:
        result = sales.groupBy(F.udf(key, "string")("country")).agg(F.sum("amount"))
    return "|".join(str(cell) for row in sorted(result.collect()) for cell in row)


if __name__ == "__main__":
    table = SparkSession.builder.getOrCreate().read.parquet(os.environ["SALES"])
    print("result:", flush=True)
    for line in sys.stdin:
        print("result:" + run(table, line.strip()), flush=True)

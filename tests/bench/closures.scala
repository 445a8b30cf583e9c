// The selective filter and the grouping as Scala closures. `opaque.rs` runs this in spark-shell.

case class Sale(
    country: String,
    quantity: Int,
    amount: java.math.BigDecimal,
    day: java.time.LocalDate,
    tags: Seq[Int])

def run(sales: org.apache.spark.sql.Dataset[Sale], job: String): String = job match {
  case "filter" =>
    val floor = new java.math.BigDecimal(9600)
    sales.filter(s => s.amount.compareTo(floor) > 0).agg(sum("quantity")).head().get(0).toString
  case "group" =>
    val totals = sales.groupByKey(s => s.country).agg(sum("amount").as[java.math.BigDecimal])
    val rows = totals.collect().sortBy(_._1)
    rows.map { case (country, total) => s"$country|$total" }.mkString("|")
}

try {
  val sales = spark.read.parquet(sys.env("SALES")).as[Sale]
  println("result:")
  for (job <- scala.io.Source.stdin.getLines()) println("result:" + run(sales, job))
} catch {
  case error: Throwable => error.printStackTrace()
} finally {
  System.exit(0)
}

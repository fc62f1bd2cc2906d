//! The yardstick for `skewlab keys`: one pass of the `csv` crate over a file, doing nothing with the cells.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut reader = csv::Reader::from_path(std::env::args().nth(1).ok_or("usage: bare-csv FILE")?)?;
    let (mut record, mut cells) = (csv::ByteRecord::new(), 0);
    while reader.read_byte_record(&mut record)? {
        cells += record.len();
    }
    println!("{cells}");
    Ok(())
}

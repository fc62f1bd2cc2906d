//! What stands above and below the data. Nothing is left out, or kept in doubt, without a notice.

use super::*;

#[test]
fn a_title_and_a_header_above_one_column_are_not_keys() {
    let tops = [
        "Flights of 2013\n\n",
        "Flights of 2013\n",
        "Flights, by carrier\n\n",
        "Report\nMade on Monday\n\n",
        "航班明细\n",
    ];
    for (name, top) in ["k.csv", "k.txt"].into_iter().flat_map(|name| tops.map(|top| (name, top))) {
        for flags in [&[][..], &["--column=carrier"]] {
            let outcome = keys(name, format!("{top}carrier\nUA\nB6\nUA\nUA\n"), flags);
            assert_eq!(counts(&outcome), "UA=3|B6=1", "{name} {top}");
            assert_says(&outcome, "is taken for a title");
        }
    }
    let files = [
        ("Orders\nid\n7\n8\n7\n", "7=2|8=1"),
        ("订单明细\n城市\n北京\n上海\n北京\n", "北京=2|上海=1"),
        ("Orders\n\ncity\n\"Paris, FR\"\nNew York\n", "Paris, FR=1|New York=1"),
        ("What we sold\n\nfruit\napple\npear\n", "apple=1|pear=1"),
        ("What we sold\n\napple\npear\napple\n", "apple=2|pear=1"),
    ];
    for (file, expected) in files {
        assert_eq!(counts(&keys("k.csv", file, &[])), expected, "{file}");
    }
    assert_eq!(types(&dropped("k.csv", "Orders of March\n\nid\n7\n8\nTotal\n")), ["INT"]);
}

#[test]
fn keys_at_the_top_of_a_list_stay_keys() {
    let files = [
        ("k.txt", "a\nb\n\nc\nd\ne\n", "a=1|b=1|c=1|d=1|e=1"),
        ("k.txt", "New York\nParis\nRome\nOslo\n", "New York=1|Paris=1|Rome=1|Oslo=1"),
        ("k.txt", "New York\n\nRome\nOslo\nNew York\n", "New York=2|Rome=1|Oslo=1"),
        ("k.csv", "carrier\n\nUA\nB6\nDL\n", "UA=1|B6=1|DL=1"),
    ];
    for (name, file, expected) in files {
        assert_eq!(counts(&keys(name, file, &[])), expected, "{file}");
    }
    let open = keys("k.csv", "What we sold\nfruit\napple\npear\n", &[]);
    assert_says(&open, "line 2: \"fruit\" is read as data; if it is the header, set the lines above the table to 1");
}

#[test]
fn a_last_row_of_totals_is_left_out_in_any_spelling() {
    for label in ["Total", "TOTAL:", "Grand Total", " total ", "合计", "总计：", "合 计", "Gesamtergebnis", "Итого"]
    {
        let files = [
            format!("k\nUA\nB6\nUA\n{label}\n\n"),
            format!("k,amount,note\nUA,1.5,x\nB6,2,y\nUA,3,z\n{label},6.5,\n"),
            format!("id,k,amount\n1,UA,1.5\n2,B6,2\n3,UA,3\n,{label},3\n"),
            format!("k,amount\nUA,1.5\nB6,2\nUA,3\n{label}\n"),
        ];
        for file in files {
            let outcome = keys("k.csv", &file, &["--column=k"]);
            assert_eq!(counts(&outcome), "UA=2|B6=1", "{file}");
            assert_says(&outcome, "is taken for a total and left out; if it is data, say so (--total-row=false)");
        }
        assert_eq!(counts(&keys("k.csv", format!("k,n\nUA,2\nB6,1\n{label},3\n"), &[])), "UA=2|B6=1", "{label}");
    }
    assert_eq!(counts(&keys("k.txt", "UA\nUA\nTotal: 2\n", &[])), "UA=2");
    let long = format!("k,amount\n{}Total,24000\n", "UA,2\n".repeat(12_000));
    assert_eq!(counts(&keys("k.csv", long, &["--column=k"])), "UA=12000");
}

#[test]
fn a_key_called_total_is_kept_and_pointed_out() {
    let files = [
        ("k\nTotal\nBP\nTotal\n", "Total=2|BP=1"),
        ("k\nBP\nTotal\nEni\n", "BP=1|Total=1|Eni=1"),
        ("k,price\nBP,5\nEni,7\nTotal,90\n", "BP=1|Eni=1|Total=1"),
        ("k,land\nBP,UK\nEni,IT\nTotal,FR\n", "BP=1|Eni=1|Total=1"),
        ("k,n\nBP,5\nEni,7\nTotal,90\n", "Total=90|Eni=7|BP=5"),
    ];
    for (file, expected) in files {
        let outcome = keys("k.csv", file, &[]);
        assert_eq!(counts(&outcome), expected);
        assert_says(&outcome, "is read as data; if it sums up");
    }
    // Flink reads such a row.
    assert_eq!(run("k STRING, n INT", CSV, "a,1\nTotal,1\n", &[]).text(), "+I[a, 1]\n+I[Total, 1]\n");
}

#[test]
fn the_setting_decides_about_the_last_row() {
    let kept = keys("k.csv", "k,n\nBP,1\nEni,2\nTotal,3\n", &["--total-row=false"]);
    assert_eq!(counts(&kept), "Total=3|Eni=2|BP=1");
    assert_eq!(counts(&keys("k.csv", "k\nBP\nTotal\n", &["--total-row=false"])), "BP=1|Total=1");
    assert_eq!(counts(&keys("k.csv", "k\nBP\nEni\nall of them\n\n", &["--total-row"])), "BP=1|Eni=1");
    assert_eq!(run("k STRING, n INT", CSV, "a,1\nTotal,1\n", &["--total-row"]).text(), "+I[a, 1]\n");
}

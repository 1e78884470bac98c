//! A column of dates, grouped by day, week or month.

use chrono::{DateTime, Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

/// Unless the period is given, a column with more different days than this is grouped by week.
const MAX_DAYS: usize = 14;
/// With more weeks than this, it is grouped by month.
const MAX_WEEKS: usize = 26;

/// A length of time. Weeks are ISO 8601's, which start on Monday. Each period has a number, one above the last one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Period {
    Day,
    Week,
    Month,
}

impl Period {
    /// The column and period of `date:week`. Any other name is all a column's.
    pub fn split(by: &str) -> (&str, Option<Self>) {
        let split = by.rsplit_once(':').and_then(|(column, period)| Some((column.trim(), period.trim().parse().ok()?)));
        split.map_or((by, None), |(column, period)| (column, Some(period)))
    }

    /// The period of a whole column, and the number of each cell's if that is a date. `None` if it is no column of dates.
    /// Numbers, such as `20250131` and Unix times, are dates only where a period is `asked` for.
    pub fn of_column(cells: &[&str], asked: Option<Self>) -> Option<(Self, Vec<Option<u32>>)> {
        let is_day_first = is_day_first(cells);
        let date = |cell: &&str| written_date(cell, is_day_first).or_else(|| asked.and_then(|_| numeric_date(cell)));
        let dates = Vec::from_iter(cells.iter().map(date));
        let count = dates.iter().flatten().count();
        if count == 0 || (asked.is_none() && 2 * count <= cells.len()) {
            return None;
        }
        let numbers = |period: Self| Vec::from_iter(dates.iter().map(|date| date.map(|date| period.number(date))));
        let distinct = |period: Self| foldhash::HashSet::from_iter(numbers(period).into_iter().flatten()).len();
        let period = match asked {
            _ if cells.iter().any(|cell| month_alone(cell).is_some()) => Self::Month,
            Some(period) => period,
            None => match [Self::Day, Self::Week].map(distinct) {
                [_, weeks] if weeks > MAX_WEEKS => Self::Month,
                [days, weeks] if days > MAX_DAYS && weeks < days => Self::Week,
                _ => Self::Day,
            },
        };
        Some((period, numbers(period)))
    }

    /// As `2025-01-31`, `2025-W05` or `2025-01`.
    pub fn name(self, number: u32) -> String {
        let start = self.start(number);
        match self {
            Self::Day => start.to_string(),
            Self::Week => format!("{}-W{:02}", start.iso_week().year(), start.iso_week().week()),
            Self::Month => format!("{}-{:02}", start.year(), start.month()),
        }
    }

    /// The first day of the era was a Monday.
    fn number(self, date: NaiveDate) -> u32 {
        let days = date.num_days_from_ce().unsigned_abs() - 1;
        match self {
            Self::Day => days,
            Self::Week => days / 7,
            Self::Month => date.year().unsigned_abs() * 12 + date.month0(),
        }
    }

    /// The first day of a period.
    pub fn start(self, number: u32) -> NaiveDate {
        let number = number as i32;
        let start = match self {
            Self::Day => NaiveDate::from_num_days_from_ce_opt(number + 1),
            Self::Week => NaiveDate::from_num_days_from_ce_opt(number * 7 + 1),
            Self::Month => NaiveDate::from_ymd_opt(number / 12, (number % 12 + 1) as u32, 1),
        };
        start.unwrap_or_default()
    }
}

/// The three numbers of a date, without any time after them.
fn fields(cell: &str) -> Option<[&str; 3]> {
    let mut parts = cell.trim().split(['T', ' ', ',']).next()?.split(['-', '/', '.']);
    let fields = [parts.next()?, parts.next()?, parts.next()?];
    let is_number = |field: &&str| matches!(field.len(), 1 | 2 | 4) && field.bytes().all(|byte| byte.is_ascii_digit());
    (parts.next().is_none() && fields.iter().all(is_number)).then_some(fields)
}

/// Whether `03/04/2025` is in April. `None` where no cell of the column tells, or cells disagree.
fn is_day_first(cells: &[&str]) -> Option<bool> {
    let mut is_day = [false; 2];
    for cell in cells {
        if let Some([first, second, _]) = fields(cell).filter(|fields| fields[0].len() < 4 && fields[2].len() == 4) {
            let is_no_month = |field: &str| field.parse::<u32>().is_ok_and(|number| number > 12);
            // No country puts full stops between a month and the day after it.
            is_day[0] |= is_no_month(first) || cell.trim()[first.len()..].starts_with('.');
            is_day[1] |= is_no_month(second);
        }
    }
    (is_day[0] != is_day[1]).then_some(is_day[0])
}

fn from_fields([year, month, day]: [&str; 3]) -> Option<NaiveDate> {
    // Codes and versions can look like dates of other centuries.
    let year = year.parse().ok().filter(|year| (1900..2200).contains(year))?;
    NaiveDate::from_ymd_opt(year, month.parse().ok()?, day.parse().ok()?)
}

/// `2025-01`.
fn month_alone(cell: &str) -> Option<NaiveDate> {
    let (year, month) = cell.trim().split_once('-').filter(|parts| parts.1.len() == 2)?;
    from_fields([year, month, "1"])
}

fn written_date(cell: &str, is_day_first: Option<bool>) -> Option<NaiveDate> {
    let Some([first, second, last]) = fields(cell) else { return month_alone(cell) };
    from_fields(match first.len() {
        4 => [first, second, last],
        _ if is_day_first? => [last, second, first],
        _ => [last, first, second],
    })
}

/// `20250131`, or a Unix time in seconds or any thousandth of that, which is taken in UTC.
fn numeric_date(cell: &str) -> Option<NaiveDate> {
    let digits = cell.trim().split('.').next().filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    match digits.len() {
        8 => from_fields([&digits[..4], &digits[4..6], &digits[6..]]),
        10 | 13 | 16 | 19 => Some(DateTime::from_timestamp(digits[..10].parse().ok()?, 0)?.date_naive()),
        _ => None,
    }
}

/// Whether a cell could be a date, had its column told the day from the month.
pub(super) fn has_open_order(cell: &str) -> bool {
    written_date(cell, None).is_none() && [true, false].iter().any(|&order| written_date(cell, Some(order)).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(cells: &[&str], asked: Option<Period>) -> Option<Vec<String>> {
        let (period, numbers) = Period::of_column(cells, asked)?;
        Some(numbers.into_iter().map(|number| number.map(|number| period.name(number)).unwrap_or_default()).collect())
    }

    #[test]
    fn dates_are_read_as_people_save_them() {
        for cell in
            ["2025-01-31", "2025/1/31 9:00", "2025-01-31T23:59:59-08:00", "31.01.2025", "31/1/2025", "1/31/2025"]
        {
            assert_eq!(names(&[cell], None).unwrap(), ["2025-01-31"], "{cell}");
        }
        for cell in ["20250131", "1738300000", "1738300000.25", "1738300000000", "1738300000000000000"] {
            assert_eq!(names(&[cell], None), None, "{cell}");
            assert_eq!(names(&[cell], Some(Period::Day)).unwrap(), ["2025-01-31"], "{cell}");
        }
        for cell in ["2025-02-30", "1.2.3", "1272-12-01", "2024-25", "03/04/2025", "", "é/1/2025"] {
            assert_eq!(names(&[cell], None), None, "{cell}");
        }
        assert_eq!(names(&["03/04/2025", "13/04/2025"], None).unwrap(), ["2025-04-03", "2025-04-13"]);
        assert_eq!(names(&["03/04/2025", "04/13/2025"], None).unwrap(), ["2025-03-04", "2025-04-13"]);
        assert_eq!(names(&["2025-03", "2025-04"], Some(Period::Day)).unwrap(), ["2025-03", "2025-04"]);
    }

    #[test]
    fn weeks_are_those_of_iso_8601() {
        let days = ["2020-12-27", "2020-12-28", "2021-01-03", "2021-01-04", "2024-12-30"];
        let weeks = ["2020-W52", "2020-W53", "2020-W53", "2021-W01", "2025-W01"];
        assert_eq!(names(&days, Some(Period::Week)).unwrap(), weeks);
    }

    #[test]
    fn the_period_grows_with_the_number_of_days() {
        let period = |count: u32, step: u32| {
            let days = Vec::from_iter((0..count).map(|day| Period::Day.name(739_000 + day * step)));
            Period::of_column(&Vec::from_iter(days.iter().map(String::as_str)), None).unwrap().0
        };
        let found = [period(14, 1), period(15, 1), period(20, 7), period(200, 1)];
        assert_eq!(found, [Period::Day, Period::Week, Period::Day, Period::Month]);
    }
}

//! The expected values are SciPy 1.17.1's.

use playproof_studies::statistics::{Estimate, Sample, brief, correlation, kendall_tau};

use crate::assert_close;

const FEW: [f64; 5] = [2.1, 3.4, 1.9, 5.6, 4.4];
const MORE: [f64; 7] = [6.0, 9.5, 7.25, 12.0, 8.0, 15.5, 5.0];

#[track_caller]
fn assert_interval(estimate: Estimate, expected: [f64; 2]) {
    estimate
        .interval
        .unwrap()
        .into_iter()
        .zip(expected)
        .for_each(|(end, it)| assert_close(end, it, 1e-6));
}

#[test]
fn means_have_students_and_welchs_intervals() {
    let (few, more) = (Sample::from_iter(FEW), Sample::from_iter(MORE));
    assert_interval(few.estimate(), [1.541_651_54, 5.418_348_46]);
    assert_interval(more.minus(few), [2.022_499_34, 9.088_929_23]);
    assert_eq!(Sample::from_iter([1.0]).estimate().interval, None);
}

#[test]
fn rates_have_wilsons_interval() {
    assert_interval(Estimate::rate(81, 263), [0.255_288_52, 0.366_209_58]);
    assert_interval(Estimate::rate(0, 20), [0.0, 0.161_125_16]);
}

#[test]
fn correlations_agree_with_scipy() {
    let pairs: Vec<_> = (1..).map(f64::from).zip(MORE).collect();
    let (r, p) = correlation(&pairs).unwrap();
    assert_close(r.value, 0.205_297_28, 1e-7);
    assert_close(p, 0.658_774_45, 1e-7);
    assert_interval(r, [-0.647_931_55, 0.830_031_82]);
    assert_close(kendall_tau(&[1.0, 3.0, 3.0, 2.0, 5.0, 4.0]).unwrap(), 0.552_052_45, 1e-7);
}

#[test]
fn what_does_not_vary_has_no_correlation() {
    assert_eq!(correlation(&FEW.map(|it| (it, 0.1))), None);
    assert_eq!(kendall_tau(&[0.5; 4]), None);
    let (r, p) = correlation(&FEW.map(|it| (it, it))).unwrap();
    assert!(r.value > 0.999_999 && p < 1e-9);
}

#[test]
fn numbers_are_shown_to_three_digits() {
    assert_eq!(
        [0.5, -0.012_345, 1234.6, 100.0, -1e-12].map(brief),
        ["0.5", "-0.0123", "1235", "100", "0"]
    );
}

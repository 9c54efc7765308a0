use proptest::prelude::*;
use sandtable_lab::Estimate;

fn ends(estimate: Option<Estimate>, decimals: i32) -> [f64; 2] {
    let (estimate, scale) = (estimate.unwrap(), 10f64.powi(decimals));
    [estimate.low, estimate.high].map(|end| (end * scale).round() / scale)
}

/// The four worked examples of Newcombe's comparison of intervals for a proportion (1998), by the score method.
#[test]
fn a_rate_has_wilsons_interval() {
    let known = [(81, 263, [25.53, 36.62]), (15, 148, [6.24, 16.05]), (0, 20, [0.0, 16.11]), (1, 29, [0.61, 17.18])];
    for (hits, count, interval) in known {
        assert_eq!(ends(Estimate::of_rate(hits, count), 2), interval);
    }
    assert_eq!(Estimate::of_rate(0, 0), None);
}

#[test]
fn a_mean_has_students_interval() {
    // The standard error of 1 to 10 is 0.95743, and t with 9 degrees of freedom is 2.26216.
    assert_eq!(ends(Estimate::of_mean((1..=10).map(f64::from)), 3), [3.334, 7.666]);
    // With one degree of freedom it is 12.706.
    assert_eq!(ends(Estimate::of_mean([-1.0, 1.0]), 3), [-12.706, 12.706]);
    assert_eq!(ends(Estimate::of_mean([0.25; 3]), 9), [0.25, 0.25]);
    assert_eq!(ends(Estimate::of_mean([5.0]), 0), [f64::NEG_INFINITY, f64::INFINITY]);
}

#[test]
fn a_small_spread_among_huge_values_is_not_lost() {
    let estimate = Estimate::of_mean((0..1000).map(|index| 2f64.powi(50) + f64::from(index % 2 * 4096))).unwrap();
    // 1.9623 × 2049.02 ÷ √1000.
    assert!((estimate.high - estimate.value - 127.15).abs() < 1.0, "{estimate:?}");
}

#[test]
fn the_interval_holds_the_true_rate_about_19_times_in_20() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut holds =
        || Estimate::of_rate((0..200).filter(|_| random.f64() < 0.3).count() as u64, 200).unwrap().contains(30.0);
    assert!((1870..=1930).contains(&(0..2000).filter(|_| holds()).count()));
}

proptest! {
    #![proptest_config(crate::seeded::seeded(64))]
    #[test]
    fn the_order_of_the_matches_changes_nothing(values in prop::collection::vec(-1e9..1e9f64, 2..40)) {
        prop_assert_eq!(Estimate::of_mean(values.iter().copied()), Estimate::of_mean(values.into_iter().rev()));
    }
}

use sdf_core::{Condition, FALL_TAG, Family, Hit, Power, Profile, Rejection, Rules, Verdict};

fn rules(json: &str) -> Rules {
    Rules::new(Profile::from_json(json).unwrap()).unwrap()
}

fn left(health: f32, stage: Option<u32>) -> Verdict {
    Verdict::Survives(Condition { health, stage })
}

fn first(rules: &Rules, hit: Hit) -> Verdict {
    rules.judge(rules.undamaged(), &hit, 1.0)
}

#[test]
fn speed_is_gated_before_power_and_equality_passes() {
    let rules = rules(r#"{"minimum_impact_speed_cm_s": 70, "minimum_destruction_power": "medium"}"#);
    assert_eq!(rules.gate(&Hit::new(Power::Light).speed(0.69)), Err(Rejection::Speed));
    assert_eq!(rules.gate(&Hit::new(Power::Light).speed(0.7)), Err(Rejection::Power));
    assert_eq!(rules.gate(&Hit::new(Power::Medium).speed(0.7)), Ok(()));
    assert_eq!(rules.gate(&Hit::new(Power::Medium)), Ok(()));
}

#[test]
fn a_single_hit_is_fatal_without_health_or_where_it_is_written() {
    let tap = || Hit::new(Power::VeryLight);
    assert_eq!(first(&rules("{}"), tap()), Verdict::Breaks);
    assert_eq!(first(&rules(r#"{"use_health": true}"#), tap()), left(1.0, None));
    assert_eq!(
        first(&rules(r#"{"use_health": true, "destroy_on_single_valid_hit": true}"#), tap()),
        Verdict::Breaks
    );
    assert_eq!(
        first(&rules(r#"{"destroy_on_single_valid_hit": false}"#), tap().damage(9.0)),
        left(1.0, None)
    );
}

#[test]
fn health_lost_adds_damage_and_impulse_unless_the_damage_is_a_chip() {
    let rules = rules(
        r#"{"use_health": true, "max_health": 100, "damage_multiplier": 2, "impact_damage_multiplier": 0.125,
            "minimum_damage_threshold": 5}"#,
    );
    assert_eq!(first(&rules, Hit::new(Power::Light).damage(5.0).impulse(2.0)), left(65.0, None));
    assert_eq!(first(&rules, Hit::new(Power::Light).damage(4.9).impulse(2.0)), left(100.0, None));
    assert_eq!(first(&rules, Hit::new(Power::Light).damage(50.0)), Verdict::Breaks);
}

#[test]
fn an_instant_break_needs_the_override_and_its_power() {
    let tough = r#""use_health": true, "max_health": 100, "instant_break_power": "heavy""#;
    let (on, off) =
        (rules(&format!(r#"{{{tough}, "allow_power_override": true}}"#)), rules(&format!("{{{tough}}}")));
    assert_eq!(first(&on, Hit::new(Power::Heavy)), Verdict::Breaks);
    assert_eq!(first(&on, Hit::new(Power::Medium)), left(100.0, None));
    assert_eq!(first(&off, Hit::new(Power::Massive)), left(100.0, None));
}

#[test]
fn stages_go_by_value_can_be_skipped_and_never_regress() {
    for order in [[0.66, 0.33], [0.33, 0.66]] {
        let stages = order.map(|ratio| format!(r#"{{"health_ratio_threshold": {ratio}}}"#)).join(",");
        let rules =
            rules(&format!(r#"{{"use_health": true, "max_health": 100, "damage_stages": [{stages}]}}"#));
        let after = |damage| first(&rules, Hit::new(Power::Light).damage(damage));
        assert_eq!(
            [33.0, 34.0, 67.0, 80.0].map(after),
            [left(67.0, None), left(66.0, Some(0)), left(33.0, Some(1)), left(20.0, Some(1))]
        );
        let healed = rules.heal(Condition { health: 20.0, stage: Some(1) }, 500.0);
        assert_eq!(rules.judge(healed, &Hit::new(Power::Light).damage(40.0), 1.0), left(60.0, Some(1)));
    }
}

#[test]
fn the_fall_formula_gives_the_worked_numbers() {
    assert_eq!(
        [50.0, 60.0, 100.0, 160.0].map(|cm| Family::Ceramic.profile().fall_damage(cm)),
        [0.0, 0.0, 20.0, 50.0]
    );
    assert_eq!(Family::GlassVessel.profile().fall_damage(180.0), 80.0);
    assert_eq!(Family::Stone.profile().fall_damage(1000.0), 0.0);
}

#[test]
fn a_landing_is_a_tagged_hit_at_no_less_than_free_fall_speed() {
    let rules = rules(
        r#"{"enable_fall_damage": true, "fall_destruction_power": "medium", "minimum_damage_threshold": 10}"#,
    );
    assert_eq!(
        rules.landing_hit(200.0, 1.0, 4.0),
        Some(Hit::new(Power::Medium).damage(60.0).speed(4.0).tag(FALL_TAG))
    );
    assert_eq!(rules.landing_hit(200.0, 9.0, 4.0).unwrap().speed, Some(9.0));
    assert_eq!([80.0, 99.0].map(|cm| rules.landing_hit(cm, 1.0, 4.0)), [None, None]);
}

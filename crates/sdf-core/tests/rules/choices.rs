use sdf_core::{Profile, select_effect, select_sound};

fn profile() -> Profile {
    Profile::from_json(
        r#"{"break_sounds": [{"sound": "a"}, {"weight": 50}, {"sound": "b", "weight": 2}, {"sound": "c", "weight": 0},
                             {"sound": "d", "weight": 7, "minimum_volume": 0.2, "maximum_volume": 0.4, "minimum_pitch": 2, "maximum_pitch": 3}],
            "break_effects": [{"effect": "", "weight": 9}, {"effect": "a", "minimum_scale": 2, "maximum_scale": 4}, {"effect": "b", "weight": 3}]}"#,
    ).unwrap()
}

#[test]
fn choices_match_their_weights_and_ranges_over_100_000_seeds() {
    let (profile, mut sounds, mut effects) = (profile(), [0.0_f32; 5], [0.0_f32; 3]);
    for seed in 0..100_000 {
        let (sound, effect) = (
            select_sound(&profile.break_sounds, seed).unwrap(),
            select_effect(&profile.break_effects, seed).unwrap(),
        );
        let (entry, look) =
            (&profile.break_sounds[sound.index as usize], &profile.break_effects[effect.index as usize]);
        assert!(
            (entry.minimum_volume..=entry.maximum_volume).contains(&sound.volume)
                && (entry.minimum_pitch..=entry.maximum_pitch).contains(&sound.pitch)
        );
        assert!((look.minimum_scale..=look.maximum_scale).contains(&effect.scale));
        sounds[sound.index as usize] += 1.0;
        effects[effect.index as usize] += 1.0;
    }
    for (count, share) in
        sounds.into_iter().chain(effects).zip([0.1_f32, 0.0, 0.2, 0.0, 0.7, 0.0, 0.25, 0.75])
    {
        let four_deviations = 4.0 * (100_000.0 * share * (1.0 - share)).sqrt();
        assert!((count - 100_000.0 * share).abs() <= four_deviations, "{sounds:?} {effects:?}");
    }
}

#[test]
fn pinned_seeds_give_pinned_choices() {
    let chosen = [0, 1, 2, u32::MAX].map(|seed| {
        select_sound(&profile().break_sounds, seed)
            .map(|choice| (choice.index, choice.volume, choice.pitch))
            .unwrap()
    });
    assert_eq!(
        chosen,
        [
            (2, 0.9509039, 0.96515346),
            (4, 0.36279383, 2.9596257),
            (4, 0.27295887, 2.0173435),
            (4, 0.32178783, 2.957501)
        ]
    );
}

#[test]
fn a_list_with_nothing_usable_gives_no_choice() {
    let sounds = profile().break_sounds;
    assert_eq!([&[][..], &sounds[1..2], &sounds[3..4]].map(|list| select_sound(list, 1)), [None; 3]);
}

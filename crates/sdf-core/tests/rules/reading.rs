use sdf_core::{Code, Family, Profile};

#[test]
fn a_profile_survives_being_written_and_read() {
    let profile = Family::WoodenBarrel.profile();
    assert_eq!(Profile::from_json(serde_json::to_vec(&profile).unwrap()).unwrap(), profile);
}

#[test]
fn a_profile_reads_the_same_however_it_was_saved() {
    let clean =
        Profile::from_json(r#"{"debris_lifetime": 3, "break_sounds": [{"sound": "é//#,]🔨"}]}"#).unwrap();
    let text = "// mine\r\n{ /* a,\r\n b */ \"DebrisLifetime\": 3.0, // s\r\n \"break_sounds\": [{\"sound\": \"é//#,]🔨\",},], }\r\n";
    for text in [text.to_owned(), format!("\u{FEFF}{text}")] {
        let wide = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| Vec::from_iter(text.encode_utf16().flat_map(order)));
        for bytes in wide.iter().map(Vec::as_slice).chain([text.as_bytes()]) {
            assert_eq!(Profile::from_json(bytes).unwrap(), clean);
        }
        assert!(
            Profile::from_json(&wide[0][..wide[0].len() - 1]).unwrap_err().to_string().contains("UTF-16")
        );
    }
    let latin = Profile::from_json(b"{\n\"break_sounds\": [{\"sound\": \"\xE9\"}]}").unwrap_err();
    assert!(latin.to_string().contains("line 2: break_sounds[0].sound: this is not UTF-8"), "{latin}");
}

#[test]
fn one_setting_of_a_group_leaves_the_others_as_they_were() {
    let profile = Family::Stone.profile().with_json(r#"{"StructureSettings": {"TensionLimit": 5}}"#).unwrap();
    assert_eq!(
        (profile.structure_settings.tension_limit, profile.structure_settings.bond_health),
        (5.0, 75.0)
    );
}

#[test]
fn what_cannot_be_meant_is_refused_by_name() {
    for (json, code, words) in [
        ("", Code::Syntax, "empty"),
        (r#"{"max_health": 1"#, Code::Syntax, "cut short"),
        ("// nothing", Code::Syntax, "empty"),
        (
            "/* one\ntwo */ {\n\"max_health\": 1,5}",
            Code::Syntax,
            "line 3: the number at column 17 has a decimal comma",
        ),
        (r#"{"max_health": 1 / 2}"#, Code::Syntax, "column 18"),
        (r#"{"max_health": 1 /* }"#, Code::Syntax, "cut short"),
        ("[]", Code::Syntax, "object"),
        (r#"{"max_helth": 1}"#, Code::Syntax, "did you mean `max_health`"),
        (r#"{"spawn_radius": 1}"#, Code::Syntax, "did you mean `spawn_radius_cm`"),
        (r#"{"max_health": 1, "MaxHealth": 2}"#, Code::Syntax, "twice"),
        (r#"{"max_health": 1, "max_health": 2}"#, Code::Syntax, "twice"),
        (r#"{"instant_break_power": "masive"}"#, Code::Syntax, "did you mean `massive`"),
        (r#"{"break_sounds": [{"wieght": 1}]}"#, Code::Syntax, "break_sounds[0]"),
        (r#"{"max_health": NaN}"#, Code::Value, "max_health"),
        (r#"{"max_health": 1e999}"#, Code::Value, "not finite"),
        (r#"{"max_health": 1e39}"#, Code::Syntax, "finite"),
        (r#"{"debris_lifetime": -1}"#, Code::Value, "debris_lifetime"),
        (r#"{"maximum_debris_pieces": 65}"#, Code::Value, "0 to 64"),
        (r#"{"max_propagation_depth": 33}"#, Code::Value, "0 to 32"),
        (r#"{"use_health": true, "max_health": 0}"#, Code::Value, "max_health"),
        (r#"{"debris": [{"minimum_count": 3, "maximum_count": 2}]}"#, Code::Value, "debris[0].minimum_count"),
        (r#"{"damage_stages": [{}, {}]}"#, Code::Value, "same threshold"),
    ] {
        let error = Profile::from_json(json).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(words), "{json}: {error}");
    }
}

#[test]
fn what_is_doubtful_is_a_warning() {
    assert_eq!(Family::WoodenCrate.profile().warnings(), [""; 0]);
    for (json, words) in [
        (r#"{"destroy_on_single_valid_hit": false}"#, "nothing can break"),
        (r#"{"damage_stages": [{}]}"#, "never show"),
        (r#"{"max_health": 100}"#, "`use_health` is off"),
        (r#"{"glass_settings": {"kind": "tempered"}}"#, "no effect"),
        (
            r#"{"enable_fall_damage": true, "minimum_destruction_power": "light"}"#,
            "every landing is rejected",
        ),
    ] {
        let warnings = Profile::from_json(json).unwrap().warnings();
        assert!(warnings.len() == 1 && warnings[0].contains(words), "{json}: {warnings:?}");
    }
}

#[test]
fn names_and_values_read_the_same_in_any_spelling() {
    let clean = r#"{"use_health": true, "spawn_radius_cm": 7, "pawn_collision_power": "very_light", "maximum_debris_pieces": 2}"#;
    for [flag, radius, power] in [
        ["bUseHealth", "SpawnRadius", "EDestructionPower::VeryLight"],
        ["BUSEHEALTH", "SPAWN_RADIUS_CM", "VERY_LIGHT"],
        ["busehealth", "spawnRadiusCm", "very-light"],
        ["Use Health", "Spawn Radius", "Very Light"],
    ] {
        let text = format!(
            r#"{{"$schema": "p.json", "{flag}": true, "{radius}": 7, "pawn_collision_power": "{power}", "maximum_debris_pieces": 2.0}}"#
        );
        assert_eq!(Profile::from_json(&text), Profile::from_json(clean), "{text}");
    }
}

#[test]
fn a_fault_is_traced_to_its_line() {
    for (line, fault, words) in [
        (3, r#""max_health": 2"#, "written twice"),
        (3, r#""MaxHealth": 2"#, "written twice"),
        (3, r#""max_helth": 2"#, "did you mean"),
        (3, r#""DebrisLifetime": -2"#, "negative"),
        (3, r#""bond_health": 2"#, "belongs inside `structure_settings`"),
        (3, r#""sound_attenuation": "C:\my""#, "backslash"),
        (4, "\"GlassSettings\": {\n\"kind\": 1}", "expected one of"),
        (5, "\"debris\": [\n{},\n{\"mass\": 0}]", "debris[1].mass"),
        (6, "\"debris\": [{},\n\n{\"mass\": 1,\n\"mas\": 1}]", "unknown field"),
    ] {
        let text = format!("{{ // mine\r\n\"max_health\": 1,\r\n{fault},\r\n\"use_health\": true\r\n}}");
        let error = Profile::from_json(text).unwrap_err().in_file("p.json");
        let shown = error.to_string();
        assert!(shown.starts_with(&format!("p.json:{line}: ")) && shown.contains(words), "{shown}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused_by_that_limit_in_a_short_message() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(sdf_core::json::parse(nested(127).as_bytes()).is_ok());
    for (text, words) in [
        (nested(128).into_bytes(), "nested past the limit of 127"),
        (vec![0; (256 << 20) + 1], "limit of 268435456"),
        (vec![b'['; 16_000_001], "limit of 16000000"),
        (format!(r#"{{"damage_stages": [{}]}}"#, "{},".repeat(1025)).into_bytes(), "limit of 1024"),
        (format!(r#"{{"sound_attenuation": "{}"}}"#, "a".repeat(1025)).into_bytes(), "limit of 1024"),
        (format!(r#"{{"{}": 1}}"#, "é".repeat(1 << 20)).into_bytes(), "unknown field"),
    ] {
        let shown = Profile::from_json(text).unwrap_err().to_string();
        assert!(shown.contains(words) && shown.len() < 200, "{shown}");
    }
}

#[test]
fn numbers_have_the_bits_that_serde_json_gives_them() {
    let mut random = sdf_core::Random::new(0, sdf_core::Purpose::Probe, [0, 0]);
    let edges = ["-0", "0.1", "1e0", "5e-324", "1e-999", "18446744073709551615", "18446744073709551616"];
    let drawn =
        (0..2000).map(|_| format!("{:.22}e{}", random.between(-9.0, 9.0), random.index(600) as i32 - 300));
    for number in edges.map(String::from).into_iter().chain(drawn) {
        let expected: serde_json::Value = serde_json::from_str(&number).unwrap();
        assert_eq!(sdf_core::json::parse(number.as_bytes()).unwrap().to_string(), expected.to_string());
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_says_so_on_its_last_line() {
    let text = "{\n\"a\": [1.5e3, -2, true, null, \"b\\n\\u00e9\"],\n\"c\": {\"d\": false}\n}";
    for end in 1..text.len() {
        let error = sdf_core::json::parse(&text.as_bytes()[..end]).unwrap_err();
        let last_line = text[..end].split('\n').count() as u32;
        assert_eq!(
            (error.message(), error.line()),
            ("the file is cut short", Some(last_line)),
            "{}",
            &text[..end]
        );
    }
}

#[test]
fn a_comment_may_start_with_a_hash_and_need_not_be_utf8() {
    let profile = Profile::from_json(b"# caf\xE9\n{\"debris_lifetime\": 3 # s\n}").unwrap();
    assert_eq!(profile.debris_lifetime, 3.0);
}

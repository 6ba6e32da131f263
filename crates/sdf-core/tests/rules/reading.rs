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
    assert!(latin.to_string().contains("line 2 is not UTF-8"), "{latin}");
}

#[test]
fn one_setting_of_a_group_leaves_the_others_as_they_were() {
    let profile = Family::Stone.profile().with_json(r#"{"StructureSettings": {"TensionLimit": 5}}"#).unwrap();
    assert_eq!(
        (profile.structure_settings.tension_limit, profile.structure_settings.bond_health),
        (5.0, 150.0)
    );
}

#[test]
fn what_cannot_be_meant_is_refused_by_name() {
    for (json, code, words) in [
        ("", Code::Syntax, "empty"),
        (r#"{"max_health": 1"#, Code::Syntax, "cut short"),
        ("// nothing", Code::Syntax, "empty"),
        ("/* one\ntwo */ {\n\"max_health\": 1,5}", Code::Syntax, "line 3 column 17 has a decimal comma"),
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

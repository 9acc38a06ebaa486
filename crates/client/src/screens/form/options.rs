//! Questions made from a game's own description of its options.

use benben_model::defaults;
use benben_rules::{About, OptionSpec, Setup, Values};

use super::{Field, Sheet};

const RECOMMENDED: &str = "recommended";

/// Asks for every option, and gives the keys and values.
pub(super) fn ask(sheet: &mut Sheet, about: &About, players: u8) -> Vec<(String, String)> {
    let preset = defaults::recommended(about, players.into()).filter(|preset| {
        let terms: Vec<_> =
            preset.options.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let terms = if terms.is_empty() { "as written".to_owned() } else { terms.join(", ") };
        let choices = [
            (RECOMMENDED, format!("{terms}. {}", preset.reason)),
            ("as written", "the authors' own rules".to_owned()),
        ];
        let help = "Where the options below start from. The recommended ones make a close game.";
        sheet.ask(Field::new("Rules", help, choices)) == RECOMMENDED
    });
    let one = |spec: &OptionSpec| {
        let advised =
            preset.and_then(|preset| preset.options.iter().find(|(key, _)| *key == spec.key));
        let origin = if spec.house_rule { " This is a house rule of ours." } else { "" };
        let field = Field {
            // An answer holds only for the settings under which it was given.
            id: format!("{} {players} {} {}", about.id, preset.is_some(), spec.key),
            value: advised
                .map_or_else(|| spec.values.default_for(players), |(_, value)| (*value).to_owned()),
            is_detail: true,
            is_typed: !matches!(spec.values, Values::Choice(_)),
            ..Field::new(spec.key, &format!("{}{origin}", spec.help), choices(about, spec, players))
        };
        (spec.key.to_owned(), sheet.ask(field))
    };
    about.options.iter().map(one).collect()
}

fn choices(about: &About, spec: &OptionSpec, players: u8) -> Vec<(String, &'static str)> {
    match &spec.values {
        Values::Choice(choices) => {
            choices.iter().map(|choice| (choice.value.to_owned(), choice.help)).collect()
        }
        Values::Number { range, .. } => {
            let step = if range.len() > 20 { 10 } else { 1 };
            range.clone().step_by(step).map(|number| (number.to_string(), "")).collect()
        }
        Values::List { items, default } => {
            let lists = arrangements(items, default(players).split(',').count());
            let lists = lists.into_iter().map(|list| list.join(","));
            let fits =
                |list: &String| Setup::new(about.id, players.into(), [(spec.key, list)]).is_ok();
            lists.filter(fits).map(|list| (list, "")).collect()
        }
    }
}

/// Every list of `length` different items.
fn arrangements<'a>(items: &[&'a str], length: usize) -> Vec<Vec<&'a str>> {
    let longer = |list: &Vec<&'a str>| -> Vec<Vec<&'a str>> {
        let unused = items.iter().filter(|item| !list.contains(item));
        unused.map(|&item| [&list[..], &[item]].concat()).collect()
    };
    (0..length).fold(vec![Vec::new()], |lists, _| lists.iter().flat_map(longer).collect())
}

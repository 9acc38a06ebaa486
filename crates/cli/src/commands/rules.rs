//! `benben rules`

use benben_rules::{About, OptionSpec, Recommendation, Values};
use console::style;
use serde_json::{Value, json};

use crate::args::GameName;
use crate::context::Context;
use crate::exit::Outcome;
use crate::render::{joined, paragraphs, wrapped};

const EXAMPLES: &str = "\
Examples:
  benben rules
  benben rules eye-of-ra";

/// Print a game's rules and options, or list the games
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The game
    #[arg(value_parser = GameName)]
    game: Option<String>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match benben_rules::games().find(|about| Some(about.id) == self.game.as_deref()) {
            Some(about) => context.out.result(&as_json(about), |_| in_full(about)),
            None => {
                let all: Vec<_> = benben_rules::games().map(as_json).collect();
                context.out.result(&all, |_| paragraphs(benben_rules::games().map(introduction)))
            }
        }
    }
}

fn as_json(about: &About) -> Value {
    let option = |spec: &OptionSpec| {
        let values = match &spec.values {
            Values::Choice(choices) => {
                let choices =
                    choices.iter().map(|one| json!({ "value": one.value, "help": one.help }));
                json!({ "choices": choices.collect::<Value>() })
            }
            Values::Number { range, .. } => json!({ "min": range.start(), "max": range.end() }),
            Values::List { items, .. } => json!({ "list_of": items }),
        };
        json!({
            "key": spec.key,
            "help": spec.help,
            "values": values,
            "default": spec.values.default_for(*about.players.start()),
            "house_rule": spec.house_rule,
        })
    };
    let recommended = |advice: &Recommendation| {
        let options: Value = advice.options.iter().copied().collect();
        json!({ "players": advice.players, "options": options, "reason": advice.reason })
    };
    json!({
        "game": about.id,
        "title": about.title,
        "summary": about.summary,
        "credit": about.credit,
        "version": about.version,
        "players": { "min": about.players.start(), "max": about.players.end() },
        "rules": about.rules,
        "options": about.options.iter().map(option).collect::<Value>(),
        "recommended": about.recommended.iter().map(recommended).collect::<Value>(),
    })
}

fn introduction(about: &About) -> String {
    let (title, fewest, most) =
        (style(about.title).bold(), about.players.start(), about.players.end());
    let summary = wrapped(&format!("{} {}", about.summary, about.credit), "");
    format!("{title} ({}), for {fewest} to {most} players\n{summary}", about.id)
}

fn in_full(about: &About) -> String {
    let mut parts = vec![introduction(about)];
    parts.extend(about.rules.iter().map(|rule| wrapped(rule, "")));
    parts.push(style("Options, set with -o KEY=VALUE").bold().to_string());
    parts.extend(about.options.iter().map(|spec| option(about, spec)));
    parts.extend(about.recommended.first().map(|_| style("For a close game").bold().to_string()));
    parts.extend(about.recommended.iter().map(|advice| {
        let options =
            joined(advice.options.iter().map(|(key, value)| format!(" -o {key}={value}")), "");
        let command = format!("benben new {} --players {}{options}", about.id, advice.players);
        format!("  {command}\n{}", wrapped(advice.reason, "      "))
    }));
    parts.push(format!("`benben learn {}` teaches it on a board.", about.id));
    paragraphs(parts)
}

fn option(about: &About, spec: &OptionSpec) -> String {
    let origin = if spec.house_rule { " (a house rule of Benben's)" } else { "" };
    let default = |players| spec.values.default_for(players);
    let mut lines = vec![spec.help.to_owned()];
    match &spec.values {
        Values::Choice(choices) => {
            lines.extend(choices.iter().enumerate().map(|(index, choice)| {
                let note = if index == 0 { " (default)" } else { "" };
                format!("{}{note}: {}", choice.value, choice.help)
            }))
        }
        Values::Number { default, .. } => {
            lines.push(format!("It takes {}. The default is {default}.", spec.values.describe()));
        }
        Values::List { .. } => {
            let defaults =
                about.players.clone().map(|players| format!("{} for {players}", default(players)));
            lines.push(format!(
                "It takes {}. The default is {} players.",
                spec.values.describe(),
                joined(defaults, "; ")
            ));
        }
    }
    let lines = joined(lines.iter().map(|line| wrapped(line, "      ")), "\n");
    format!("  {}{origin}\n{lines}", style(spec.key).bold())
}

//! `benben web`

use std::fs;
use std::path::{Path, PathBuf};

use benben_api::view::WebView;
use benben_api::{Failure, call};
use benben_platform::path::expand_tilde;
use serde_json::json;

use crate::context::Context;
use crate::exit::Outcome;
use crate::files;
use crate::render::{paragraphs, qr, wrapped};

const EXAMPLES: &str = "\
Examples:
  benben web
  benben web --lan              Let phones on your network play
  benben web --stop
  benben web --export public    Write the page for a static host";

/// Open your games in a browser, and let guests play in theirs
///
/// The daemon serves the page, and does so again after a restart, until you stop it. Only this
/// computer can reach your own page. A guest has a key of its own, and cannot act as you.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Serve guests on your network too, and show their link and its QR code
    #[arg(long)]
    lan: bool,
    /// Print your page's address without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Stop serving the page, to you and to guests
    #[arg(long, conflicts_with_all = ["lan", "export"])]
    stop: bool,
    /// Write the page's files into a directory, and serve nothing
    #[arg(long, value_name = "DIR", conflicts_with = "lan")]
    export: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        if let Some(directory) = self.export {
            return export(context, &expand_tilde(directory));
        }
        if self.stop {
            let view = context.call(call::Web { own: Some(false), guests: Some(false) })?;
            return context.out.result(&view, |_| "The page is not served any more.");
        }
        let view = context.call(call::Web { own: Some(true), guests: self.lan.then_some(true) })?;
        context.out.result(&view, described)?;
        if !self.no_open
            && let Some(url) = &view.url
            && let Err(error) = open::that_detached(url)
        {
            context
                .out
                .warn(format_args!("cannot start a browser, so open the address in one: {error}"));
        }
        Ok(())
    }
}

fn described(view: &WebView) -> String {
    let own = view.url.as_deref().unwrap_or_default();
    let own =
        format!("Your games are here. Keep the address to yourself, since it acts as you:\n{own}");
    let Some(url) = &view.lan_url else {
        return paragraphs([own, "`benben web --lan` lets guests play too.".to_owned()]);
    };
    let advice = "They see the games in your lobby, and `benben ticket ID --link` invites them to \
                  one. `benben web --stop` ends this.";
    let guests = format!("Guests on your network scan this, or open\n{url}");
    paragraphs([own, guests, qr::code(url), wrapped(advice, "")])
}

fn export(context: &Context, directory: &Path) -> Outcome {
    let site = benben_daemon::static_site(&context.home()?)?;
    write_all(directory, &site)?;
    let names = Vec::from_iter(site.iter().map(|(name, _)| name));
    let shown = files::shown(directory);
    context.out.result(&json!({ "directory": shown, "files": names }), |_| {
        let advice = "Put its files on any web server, and name the address as `page` under \
                      `[web]` in the config, for `benben ticket ID --link`.";
        format!("The page is in {shown}.\n{}", wrapped(advice, ""))
    })
}

fn write_all(directory: &Path, site: &[(String, Vec<u8>)]) -> Result<(), Failure> {
    fs::create_dir_all(directory).map_err(files::unwritable(directory))?;
    site.iter().try_for_each(|(name, bytes)| files::write(&directory.join(name), bytes))
}

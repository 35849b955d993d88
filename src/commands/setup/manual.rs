//! `restring manual`: the man pages and shell completions that a package installs.

use std::path::PathBuf;

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use crate::{
    cli::Cli,
    error::{Error, Exit, Result},
    store,
};

const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/restring"),
    (Shell::Zsh, "zsh/vendor-completions/_restring"),
    (Shell::Fish, "fish/vendor_completions.d/restring.fish"),
];

/// What the first page says beyond the options.
const SECTIONS: &str = include_str!("manual.roff");

#[derive(Args)]
pub struct Manual {
    /// A folder laid out as /usr/share is, such as ~/.local/share
    #[arg(value_name = "DIR")]
    share_folder: PathBuf,
}

impl Manual {
    pub fn run(self) -> Result<Exit> {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        self.write_page(&root, SECTIONS)?;
        for command in root.get_subcommands().filter(|command| !command.is_hide_set()) {
            self.write_page(command, ".SH SEE ALSO\n.BR restring (1)\n")?;
        }
        for (shell, path) in COMPLETIONS {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut root, "restring", &mut script);
            store::write(&self.share_folder.join(path), script)?;
        }
        Ok(Exit::Success)
    }

    fn write_page(&self, command: &Command, more_sections: &str) -> Result<()> {
        let man = Man::new(command.clone()).source(concat!("Restring ", env!("CARGO_PKG_VERSION")));
        let path = self.share_folder.join("man/man1").join(man.get_filename());
        let mut page = Vec::new();
        man.render(&mut page).map_err(|error| Error::io(&path, error))?;
        store::write(&path, [&page, more_sections.as_bytes()].concat())
    }
}

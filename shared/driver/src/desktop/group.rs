//! A process group and a scratch folder, neither of which outlives Restring.

use std::{
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Stdio,
};

use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
};

use crate::{DriverError, process};

pub struct Group {
    guardian: Child,
    pub id: u32,
    pub folder: PathBuf,
}

impl Group {
    pub async fn new() -> Result<Group, DriverError> {
        // The display's socket is in /tmp in any case, and a socket's path must be short.
        let folder = tempfile::Builder::new()
            .prefix("restring-")
            .permissions(PermissionsExt::from_mode(0o700))
            .tempdir_in("/tmp")
            .map_err(|error| DriverError::machine("make a folder in /tmp", error))?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", include_str!("guardian.sh"), "restring-guardian"]).arg(folder.path());
        command.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guardian = process::spawn(command).await?;
        Ok(Group { id: guardian.id().unwrap_or_default(), guardian, folder: folder.keep() })
    }

    /// A command that will run in this group, with an empty environment.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(&self.folder).process_group(self.id.cast_signed());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// Has the guardian give the display server time to remove this socket.
    pub async fn expect_removal(&mut self, socket: &Path) {
        if let Some(input) = &mut self.guardian.stdin {
            let _ = input.write_all(format!("{}\n", socket.display()).as_bytes()).await;
        }
    }

    /// Returns once all is gone. Dropping the group ends it too, without waiting.
    pub async fn end(mut self) {
        let _ = self.guardian.wait().await;
    }
}

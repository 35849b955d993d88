//! Effects that come after a step has ended.

use std::time::Duration;

use restring_driver::{DriverError, Session};
use restring_model::{FileChange, Record};

/// Adds to a record all that happens until the application has been quiet for a while.
pub async fn fold_in(session: &mut Session, record: &mut Record, quiet: Duration) -> Result<(), DriverError> {
    let (screen, files) = session.observe(quiet).await?;
    record.after = screen;
    add_files(record, files);
    Ok(())
}

pub fn add_files(record: &mut Record, files: Vec<FileChange>) {
    for file in files {
        match record.files.iter_mut().find(|earlier| earlier.path == file.path) {
            Some(earlier) if file.digest.is_some() => {
                earlier.digest = file.digest;
                earlier.added_lines.extend(file.added_lines);
                earlier.added_lines.truncate(FileChange::MAX_LINES);
            }
            Some(earlier) => *earlier = file,
            None => record.files.push(file),
        }
    }
}

//! Follows a table's row by what it shows.

use restring_model::{Node, States};

/// The number of the one new row that shows what the old row of this number did. Both count from 1.
pub fn moved_row(old: Node<'_>, row: u32, new: Node<'_>) -> Option<u32> {
    let wanted = rows(old)?.into_iter().nth(row.checked_sub(1)? as usize).filter(|cells| !cells.is_empty())?;
    let rows = rows(new)?;
    let mut alike = (1..).zip(rows).filter(|(_, cells)| wanted.iter().all(|cell| cells.contains(cell)));
    alike.next().filter(|_| alike.next().is_none()).map(|(number, _)| number)
}

/// The text of each row, if the whole table was read.
fn rows(table: Node<'_>) -> Option<Vec<Vec<&str>>> {
    let items: Vec<Node<'_>> = table.children().filter(|child| child.role.is_item()).collect();
    let count = table.rows.filter(|&rows| rows > 0 && !table.is(States::CUT))? as usize;
    let texts = |row: &[Node<'_>]| {
        let cells = row.iter().flat_map(|item| item.index()..=item.index() + item.descendants().count());
        cells.map(|index| table.screen().node(index).widget().caption()).filter(|text| !text.is_empty()).collect()
    };
    (items.len() >= count && items.len().is_multiple_of(count))
        .then(|| items.chunks(items.len() / count).map(texts).collect())
}

//! A socket that reads and writes many messages with one system call.
//!
//! Sent one by one, each call of a batch would wake the application by itself, which costs more than answering it.

use std::{
    io,
    os::fd::{BorrowedFd, OwnedFd},
};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt, BufReader},
    net::{UnixStream, unix::OwnedReadHalf},
    sync::mpsc,
};
use zbus::{
    connection::socket::{ReadHalf, Socket, Split, WriteHalf},
    export::async_trait::async_trait,
};

const READ_BUFFER: usize = 64 << 10;
const MOST_BATCHED: usize = 256;

pub struct Batching(pub UnixStream);

#[derive(Debug)]
pub struct Reader(BufReader<OwnedReadHalf>);

#[derive(Debug)]
pub struct Writer(mpsc::UnboundedSender<Vec<u8>>);

impl Socket for Batching {
    type ReadHalf = Reader;
    type WriteHalf = Writer;

    fn split(self) -> Split<Reader, Writer> {
        let (reader, mut writer) = self.0.into_split();
        let (sender, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, MOST_BATCHED).await > 0 && writer.write_all(&batch.concat()).await.is_ok()
            {
                batch.clear();
            }
        });
        Split::new(Reader(BufReader::with_capacity(READ_BUFFER, reader)), Writer(sender))
    }
}

#[async_trait]
impl ReadHalf for Reader {
    async fn recvmsg(&mut self, buffer: &mut [u8]) -> io::Result<(usize, Vec<OwnedFd>)> {
        Ok((self.0.read(buffer).await?, Vec::new()))
    }
}

#[async_trait]
impl WriteHalf for Writer {
    async fn sendmsg(&mut self, bytes: &[u8], _: &[BorrowedFd<'_>]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

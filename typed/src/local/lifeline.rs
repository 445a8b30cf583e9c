//! The socket between the program and the supervisor, which stops its engine when the socket
//! closes. It also carries ready-made connections to a private Sail, for the reason given in
//! `sail.py`.

use std::io;
use std::net::TcpStream;
use std::process::Stdio;

#[cfg(unix)]
pub(crate) struct Lifeline(std::os::unix::net::UnixStream);

#[cfg(unix)]
impl Lifeline {
    /// The program's end, and the supervisor's.
    pub(super) fn new() -> io::Result<(Self, Stdio)> {
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        Ok((Self(ours), std::os::fd::OwnedFd::from(theirs).into()))
    }

    pub(super) fn cut(&self) {
        self.0.shutdown(std::net::Shutdown::Write).ok();
    }

    /// An unused connection to Sail. The error is `NotConnected` once there are no more.
    pub fn next_connection(&self) -> io::Result<TcpStream> {
        use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};

        let mut space = [std::mem::MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        recvmsg(&self.0, &mut [io::IoSliceMut::new(&mut [0])], &mut control, RecvFlags::empty())
            .ok();
        let received = control.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
            _ => None,
        });
        let none_left = "the private Sail has no connection left; start another session";
        let received = received.ok_or(io::Error::new(io::ErrorKind::NotConnected, none_left))?;
        // Duplicate the descriptor: unlike the received one, the copy is not inherited by child
        // processes.
        Ok(received.try_clone()?.into())
    }
}

#[cfg(not(unix))]
pub(crate) enum Lifeline {}

#[cfg(not(unix))]
impl Lifeline {
    pub(super) fn new() -> io::Result<(Self, Stdio)> {
        Err(io::Error::other("a local engine needs a Unix system"))
    }

    pub(super) fn cut(&self) {}

    pub fn next_connection(&self) -> io::Result<TcpStream> {
        match *self {}
    }
}

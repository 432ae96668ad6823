# Connects to a port only if the socket that listens there is held by one of a run's own processes.
use strict;
use warnings;
use Socket qw(AF_INET AF_INET6 SOCK_DGRAM SOCK_STREAM SOL_SOCKET SO_SNDTIMEO IPPROTO_TCP TCP_NODELAY);

use constant { ANY4 => "\0" x 4, ANY6 => "\0" x 16, LOOPBACK4 => "\x7f\0\0\1", LOOPBACK6 => "\0" x 15 . "\1" };
use constant CONNECT_SECONDS => 10;

# The host's listening sockets on this port, each as [address, inode]. The kernel lists those that listen first.
sub listeners {
    my ($port) = @_;
    my @found;
    for my $table (qw(tcp tcp6)) {
        open my $lines, '<', "/proc/net/$table" or next;
        readline $lines;
        while (my $line = <$lines>) {
            my ($local, $state, $inode) = (split ' ', $line)[1, 3, 9];
            last if $state ne '0A';
            my ($words, $its_port) = split /:/, $local;
            my $address = pack 'L*', map { hex } unpack '(A8)*', $words;
            push @found, [$address =~ s/\A\0{10}\xff\xff//r, $inode] if hex $its_port == $port;
        }
    }
    return @found;
}

# The inodes of the sockets that these processes' descendants hold.
sub sockets_below {
    my (%children, %inodes);
    push @{ $children{ $_->[1] } }, $_->[0] for processes();
    my @members = map { @{ delete $children{$_} // [] } } @_;
    while (defined(my $pid = shift @members)) {
        push @members, @{ delete $children{$pid} // [] };
        opendir my $files, "/proc/$pid/fd" or next;
        (readlink("/proc/$pid/fd/$_") // '') =~ /\Asocket:\[(\d+)]/ and $inodes{$1} = 1 for readdir $files;
    }
    return \%inodes;
}

# Those that a connection to this address could go to.
sub takers {
    my ($address, @listeners) = @_;
    return grep { $_->[0] eq $address || $_->[0] eq ANY6 || $_->[0] eq ANY4 && length $address == 4 } @listeners;
}

sub socket_address {
    my ($address, $port) = @_;
    return length $address == 4 ? (AF_INET, Socket::pack_sockaddr_in($port, $address))
        : (AF_INET6, Socket::pack_sockaddr_in6($port, $address));
}

# A process can listen on another host's address. The route to one of this host's own starts from that same address.
sub is_local {
    my ($address) = @_;
    return 1 if $address =~ /\A\x7f...\z/s;
    my ($family, $to) = socket_address($address, 9);
    my $probe;
    socket($probe, $family, SOCK_DGRAM, 0) && connect($probe, $to) or return;
    my $from = getsockname $probe;
    return ($family == AF_INET ? Socket::unpack_sockaddr_in($from) : (Socket::unpack_sockaddr_in6($from))[1]) eq $address;
}

# Returns the socket, or else a sentence on why there is none.
sub connect_to_job {
    my ($port, @ancestors) = @_;
    my @listeners = listeners($port);
    my $own = @listeners ? sockets_below(@ancestors) : {};
    my $only_own = sub { my @takers = takers(@_); @takers && !grep { !$own->{ $_->[1] } } @takers };
    my $problem = "No process of the job listens on port $port.";
    for my $address (map { $_ eq ANY4 ? LOOPBACK4 : $_ eq ANY6 ? (LOOPBACK6, LOOPBACK4) : $_ }
        map { $_->[0] } grep { $own->{ $_->[1] } } @listeners)
    {
        next unless $only_own->($address, @listeners) && is_local($address);
        my ($family, $to) = socket_address($address, $port);
        socket my $socket, $family, SOCK_STREAM, 0 or next;
        setsockopt $socket, SOL_SOCKET, SO_SNDTIMEO, pack 'q2', CONNECT_SECONDS, 0;
        setsockopt $socket, IPPROTO_TCP, TCP_NODELAY, 1;
        if (!connect $socket, $to) {
            $problem = "The job's port $port takes no connection: $!.";
        } elsif ($only_own->($address, listeners($port))) {
            # The job's sockets listened before and after, so no other can have had the port in between.
            return $socket;
        }
    }
    return (undef, $problem);
}

1;

# A keeper's door: a socket in the agent's private folder, at which each connection is one tunnel into the run. The
# keeper forks a relay for each. So a command gets what only the keeper still knows, such as the run's secrets, and is
# one of the run's processes, which end with it.
use strict;
use warnings;
use Fcntl qw(F_SETFL F_SETOWN O_ASYNC O_NONBLOCK);

# Linux's own, which spare the launcher the Socket module.
use constant { UNIX_FAMILY => 1, STREAM_TYPE => 1 };
sub socket_at { pack 'S Z*', UNIX_FAMILY, shift }

sub door_name { "door-$_[0]" }

# A run that cannot have a door runs without one.
sub open_door {
    my ($run) = @_;
    unlink door_name($$);
    socket my $door, UNIX_FAMILY, STREAM_TYPE, 0 or return;
    fcntl $door, F_SETOWN, 0 + $$;
    fcntl $door, F_SETFL, O_ASYNC | O_NONBLOCK;
    $run->{door} = $door if bind $door, socket_at(door_name($$)) and listen $door, 128;
}

sub close_door {
    my ($run) = @_;
    delete $run->{door};
    unlink door_name($$);
}

sub door_answers {
    socket my $caller, UNIX_FAMILY, STREAM_TYPE, 0 or return 1;
    fcntl $caller, F_SETFL, O_NONBLOCK;
    return connect($caller, socket_at(shift)) || $! == POSIX::EAGAIN;
}

sub admit_tunnels {
    my ($run) = @_;
    while ($run->{door} && accept my $agent, $run->{door}) {
        in_child("tarn-tunnel $run->{id}", sub { need('ports.pl', 'tunnels.pl'); serve_tunnel($run, $agent) });
    }
}

1;

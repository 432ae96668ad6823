# Runs one of the operator's programs for the agent, with its output and errors on standard output, and ends with its
# exit code. Every process that the program started is killed when it ends, or when standard input closes: that is how
# the agent calls time, and it also happens when the agent is killed.
use strict;
use warnings;
BEGIN { require './common.pl' }

$0 = 'tarn-guard';
my $request = read_request() or exit 1;
# Out of reach of the Ctrl-C that ends the agent, so as to clear up after it.
POSIX::setsid();
prctl(PR_SET_CHILD_SUBREAPER, 1);
$SIG{CHLD} = sub { };

my $main = fork;
if (!$main) {
    if (defined $main) {
        POSIX::setsid();
        open STDIN, '<', '/dev/null';
        open STDERR, '>&', \*STDOUT;
        chdir '/';
        %ENV = map { split /=/, $_, 2 } @{ $request->{variable} // [] };
        no warnings 'exec';
        exec { $request->{word}[0] } @{ $request->{word} };
    }
    my $error = $!;
    syswrite STDOUT, "It cannot be started: $error.\n";
    POSIX::_exit($error == POSIX::ENOENT ? 127 : 126);
}

my $exit;
while (1) {
    if (waitpid($main, POSIX::WNOHANG) == $main) {
        $exit = $? & 127 ? 128 + ($? & 127) : $? >> 8;
        last;
    }
    vec(my $closed = '', fileno STDIN, 1) = 1;
    last if select($closed, undef, undef, 0.1) > 0;
}

# Orphans become this process's children, so killing those again and again reaches the whole tree.
my $pause = 0.001;
while ((my $reaped = waitpid -1, POSIX::WNOHANG) >= 0) {
    next if $reaped;
    kill 'KILL', -$main unless defined $exit;
    $exit //= 137;
    kill 'KILL', map { $_->[0] } grep { $_->[1] == $$ } processes();
    pause_longer(\$pause);
}
exit($exit // 137);

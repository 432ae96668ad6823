# Writes a file or folder of a run to standard output as a tar archive, with the rights of the job's user alone.
#
# The job may be changing the files. An entry's size is sent before its bytes, so a file that shrinks meanwhile is padded
# and at once sent again, and the later entry replaces the earlier. tar itself would leave the padding in the copy.
use strict;
use warnings;
no warnings 'recursion';
use Fcntl qw(O_NOFOLLOW O_NONBLOCK O_RDONLY);
BEGIN { require './common.pl' }

# Known to Transfers.java.
use constant { OUTSIDE => 65, NO_SUCH_PATH => 66, NO_FOLDER => 72, SHRINKING => 75, UNREADABLE => 77 };

use constant { BLOCK_BYTES => 512, READ_BYTES => 1 << 16, ATTEMPTS => 5 };

my $status = 0;

sub put { print STDOUT @_ or exit UNREADABLE }

sub put_padding { put("\0" x (-$_[0] % BLOCK_BYTES)) }

# In GNU tar's format: a long name is an entry of its own, and a large size is binary.
sub put_header {
    my ($type, $name, $link, $size, $stat) = @_;
    for (grep { length $_->[1] > 100 } [L => $name], [K => $link]) {
        my ($kind, $text) = ($_->[0], "$_->[1]\0");
        put_header($kind, '././@LongLink', '', length $text, $stat);
        put($text);
        put_padding(length $text);
    }
    my $header = pack 'a100 a8 a8 a8 a12 a12 A8 a a100 a8 x247', $name, sprintf('%07o', $stat->[2] & 0777), 0, 0,
        $size < 8**11 ? sprintf('%011o', $size) : pack('N Q>', 1 << 31, $size),
        sprintf('%011o', $stat->[9] % 8**11), '', $type, $link, 'ustar  ';
    substr $header, 148, 7, sprintf "%06o\0", unpack '%32C*', $header;
    put($header);
}

# A file that grows is sent as long as it was. Each of its hard links is a file of its own.
sub put_file {
    my ($file, $path) = @_;
    for (1 .. ATTEMPTS) {
        my @stat = stat $file;
        my ($left, $shrank) = $stat[7];
        sysseek $file, 0, 0;
        put_header('0', $path, '', $left, \@stat);
        while ($left) {
            my ($count, $bytes) = $left < READ_BYTES ? $left : READ_BYTES;
            $shrank ||= !(sysread($file, $bytes, $count) // exit UNREADABLE);
            $bytes = "\0" x $count if $shrank;
            put($bytes);
            $left -= length $bytes;
        }
        put_padding($stat[7]);
        return unless $shrank;
    }
    exit SHRINKING;
}

# Takes a name in the working folder, and follows no link. What the job has deleted meanwhile is passed over.
sub put_tree {
    my ($name, $path) = @_;
    my $link = readlink $name;
    my ($opened, @stat) = (undef, lstat $name);
    return put_header('2', $path, $link, 0, \@stat) if @stat && defined $link;
    return put_header('6', $path, '', 0, \@stat) if @stat && -p _;
    return if @stat && !-f _ && !-d _;
    if (!@stat || !sysopen $opened, $name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK) {
        $status = UNREADABLE unless $! == POSIX::ENOENT;
        return;
    }
    return put_file($opened, $path) if -f $opened;
    chdir $opened and opendir my $folder, '.' or return $status = UNREADABLE;
    put_header('5', "$path/", '', 0, \@stat);
    for my $child (sort grep { !/\A\.\.?\z/ } readdir $folder) {
        chdir $opened or return $status = UNREADABLE;
        put_tree($child, "$path/$child");
    }
}

my $request = read_request() or exit UNREADABLE;
eval { become_user($request); enter_folder($request); 1 } or exit NO_FOLDER;

# A job can put a link in place of any folder, its own included, so each is judged once it has been entered.
my $top = POSIX::getcwd();
exit OUTSIDE if $request->{folder} && $top ne $request->{folder}[0];
chdir $request->{parent}[0] or exit($! == POSIX::EACCES ? UNREADABLE : NO_SUCH_PATH);
is_in($top) or exit OUTSIDE;

my $name = $request->{name}[0];
lstat $name or exit($! == POSIX::EACCES ? UNREADABLE : NO_SUCH_PATH);

put_tree($name, $name);
put("\0" x (2 * BLOCK_BYTES));
exit(close(STDOUT) ? $status : UNREADABLE);

# Writes a file or folder of a run to standard output as a tar archive, with the rights of the job's user alone.
use strict;
use warnings;
BEGIN { require './common.pl' }

# Known to Transfers.java.
use constant { OUTSIDE => 65, NO_SUCH_PATH => 66, NO_FOLDER => 72, UNREADABLE => 77 };

my $request = read_request() or exit UNREADABLE;
eval { become_user($request); enter_folder($request); 1 } or exit NO_FOLDER;

# A job can put a link in place of any folder, its own included, so each is judged once it has been entered.
my $top = POSIX::getcwd();
exit OUTSIDE if $request->{folder} && $top ne $request->{folder}[0];
chdir $request->{parent}[0] or exit($! == POSIX::EACCES ? UNREADABLE : NO_SUCH_PATH);
is_in($top) or exit OUTSIDE;

my $name = $request->{name}[0];
lstat $name or exit($! == POSIX::EACCES ? UNREADABLE : NO_SUCH_PATH);

# In a list ended by NUL, tar takes a name as it is, even one that looks like an option.
pipe my $names, my $writer or exit UNREADABLE;
syswrite $writer, "$name\0";
close $writer;
open STDIN, '<&', $names or exit UNREADABLE;
%ENV = (PATH => '/usr/bin:/bin', LC_ALL => 'C.UTF-8', COPYFILE_DISABLE => 1);
exec 'tar', '-c', '-f', '-', '--null', '-T', '-' or exit UNREADABLE;

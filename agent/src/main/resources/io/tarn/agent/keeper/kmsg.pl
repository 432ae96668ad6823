# Prints the records of NVIDIA's driver that are in the kernel's log now. A JVM cannot read the device without waiting
# at its end. If it cannot be read, prints why and ends with 1.
use strict;
use warnings;
use Fcntl;

sub fail { print "$!\n"; exit 1 }

sysopen my $log, $ARGV[0], O_RDONLY | O_NONBLOCK or fail();
# Each read gives one record. The count is past the largest log's, and ends a read that a flood would keep going.
for (1 .. 1_000_000) {
    my $read = sysread $log, my $records, 8192;
    # Records were overwritten meanwhile.
    next if !defined $read && $!{EPIPE};
    last if defined $read ? $read == 0 : $!{EAGAIN};
    defined $read or fail();
    print "$1\n" while $records =~ /^([^;\n]*;NVRM: Xid .*)/mg;
}

# Runs in the guest of policies.bats. A hang ends at the time limit of its boot.
# shellcheck shell=dash

for collection in $(perfkit --complete bench '' | cut -f1 | grep -vx all); do
	perfkit --complete bench "$collection" '' | cut -f1 | grep -vx all | sed "s/^/$collection /"
done >names

# A script that runs each briefly. Free-running threads outnumber the CPUs.
while read -r name; do
	case $name in
	'sched messaging') options='-t -g 1 -l 1' ;;
	'sched requests') options='-F 8 -t 3 -s 0' ;;
	'scale page-fault') options='-t 3 -m private-file -s 64KB' ;;
	'scale futex') options='-t 3 -c wait' ;;
	'scale '* | 'sched timer') options='-t 3' ;;
	'cache latency') options='-s 16KB' ;;
	'mem mmap') options='-f demand -s 64KB' ;;
	'mem '*) options='-f default -s 64KB' ;;
	'epoll wait') options='-f 4 -t 3 -B' ;;
	'epoll ctl') options='-f 4 -t 3' ;;
	'futex hash' | 'futex lock-pi' | 'cache atomic') options='-t 3' ;;
	'lock mutex') options='-t 3 --lock all' ;;
	'lock '*) options='-t 3' ;;
	*) options= ;;
	esac
	echo "perfkit bench -r 2 --time 4ms --json $name $options"
done <names >all.sh
# More requests than can be served, so that no worker ever sleeps.
echo 'perfkit bench -r 2 --time 10ms --json sched requests -F 64 -t 3 -s 0 --rate 50000' >>all.sh
grep -v 'cache c2c' all.sh >one.sh

for policy in 'f 1' 'r 1' 'b 0' 'i 0'; do
	record "${policy% *}-one" taskset -c 0 chrt "-${policy% *}" "${policy#* }" sh -e one.sh
	record "${policy% *}-all" chrt "-${policy% *}" "${policy#* }" sh -e all.sh
done
record terminated chrt -f 50 timeout -s TERM 2 chrt -f 1 perfkit bench --time 1h --json futex hash -t 5

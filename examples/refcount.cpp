/*
 * An operation that threads do at once: copying one std::shared_ptr.
 *
 *	c++ -O2 refcount.cpp -o refcount $(pkg-config --cflags --libs perfkit)
 *	./refcount bench mine refcount -t 1..8 --time 100ms
 */
#include <memory>
#include <perfkit.h>

static std::shared_ptr<int> object;

static int make_object(pk_trial *)
{
	object = std::make_shared<int>(0);
	return 0;
}

static int copy_pointer(pk_worker *worker)
{
	while (!pk_stopping(worker)) {
		const std::shared_ptr<int> copy = object;

		pk_keep(copy.get());
		pk_count(worker, 1);
	}
	return 0;
}

int main(int argc, char **argv)
{
	static const pk_option options[] = {
		PK_THREADS("threads; 0 for the default, one for each CPU"),
		{},
	};
	static pk_benchmark refcount;

	refcount.name = "mine/refcount";
	refcount.summary = "Rate of copies of one shared_ptr";
	refcount.options = options;
	refcount.setup = make_object;
	refcount.work = copy_pointer;
	pk_add_benchmark(&refcount);
	return pk_main(argc, argv);
}

#include "builtin/builtin.h"

int main(int argc, char **argv)
{
	return builtin__main(argc, argv);
}

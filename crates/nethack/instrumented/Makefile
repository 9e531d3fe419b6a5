# Builds libnethack.so from NLE's unmodified sources, with gcov's counters in src/*.c.
# NLE's own build clones three repositories. The headers beside this file stand in for two of them,
# and the third is only for Python. The data files come from the wheel.
DEFINES = -DGCC_WARN -DNOCLIPPING -DNOMAIL -DNOTPARMDECL -DDLB -DNOCWD_ASSUMPTIONS -DNDEBUG \
  -DHACKDIR='"."' -DDEFAULT_WINDOW_SYS='"rl"'
FLAGS = -w -fPIC $(DEFINES) -I. -Inle/include -Igenerated/include -Inle/third_party/libtmt
CFLAGS = -std=gnu11 $(FLAGS)

GAME = $(wildcard nle/src/*.c)
PORT = $(addprefix nle/, sys/share/posixregex.c sys/share/ioctl.c sys/unix/unixunix.c \
  sys/unix/unixmain.c sys/unix/unixres.c) $(wildcard nle/win/tty/*.c)
OBJECTS = $(GAME:nle/src/%.c=counted/%.o) $(PORT:%.c=%.o) nle/third_party/libtmt/tmt.o \
  nle/win/rl/winrl.o fcontext/fcontext.o
HEADERS = generated/include/date.h

libnethack.so: $(OBJECTS)
	$(CXX) -shared --coverage -Wl,-Bsymbolic -o $@ $^ -lm

$(OBJECTS): | $(HEADERS)

counted/%.o: nle/src/%.c
	@mkdir -p counted
	$(CC) $(CFLAGS) -O0 --coverage -c $< -o $@

nle/third_party/libtmt/tmt.o: CFLAGS += -O2

nle/win/rl/winrl.o: nle/win/rl/winrl.cc
	$(CXX) -std=gnu++14 $(FLAGS) -O1 -fno-gnu-unique -c $< -o $@

$(HEADERS):
	mkdir -p generated/include generated/dat generated/util
	$(CC) $(CFLAGS) nle/util/makedefs.c nle/src/monst.c nle/src/objects.c -o generated/util/makedefs
	cd generated/util && ./makedefs -o && ./makedefs -p && ./makedefs -v

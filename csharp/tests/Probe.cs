// A game that does what it is told to, in a culture whose numbers are not JSON.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Playproof;

struct Vector3
{
    public float x, y, z;
}

class Probe : IGame, ITruth, ISaves, IScreenshots, IEnds, IDisposable
{
    const string Pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

    static Client client;
    static Thread mainThread;
    static long polls, quietUntil = long.MaxValue;

    readonly int lag;
    readonly double gain;
    State state;
    long readyAt, steppedAt;
    object oddity;
    Thread worker;
    bool failsToClose;

    Probe(Parameters parameters)
    {
        quietUntil = long.MaxValue;
        lag = parameters.Get("lag", 0);
        gain = parameters.Get("gain", 1.0);
    }

    static void Main(string[] args)
    {
        var culture = new CultureInfo("de-DE");
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = culture;
        mainThread = Thread.CurrentThread;
        using (client = Client.Open(parameters => new Probe(parameters)))
        {
            bool isEngine = args.Contains("poll");
            for (; args.Contains("lockstep") ? client.PollUntilFrame() : client.Poll(isEngine ? 0 : Timeout.Infinite); polls++)
            {
                if (isEngine) Thread.Sleep(1);
                if (polls == 3 && args.Contains("lockstep")) Console.Error.WriteLine("frames pass");
                if (args.Contains("noisy") && polls > quietUntil) client.ReportError("the editor complains");
            }
        }
    }

    static object[] Takes(string type) => new object[] { new { name = "value", type } };

    public object Describe() => new
    {
        name = "probe",
        agents = new[] { "p1" },
        reusable = true,
        agent_fields = new { number = "float", whole = "int", words = "text", seed = "text" },
        game_fields = new { waited = "int", polls = "int" },
        kinds = new { rock = new { blocks = new { @if = "hard" }, fields = new { hard = "bool" } } },
        actions = new { set = Takes("float"), halve = Takes("int"), say = Takes("text"), fault = Takes("text") },
    };

    public void Reset(ulong seed) => state = new State { Seed = seed, Words = "" };

    public void Step(IReadOnlyDictionary<string, Command> commands)
    {
        if (Thread.CurrentThread != mainThread) throw new InvalidOperationException("wrong thread");
        Console.WriteLine("chatter");
        steppedAt = polls;
        readyAt = polls + lag;
        if (!commands.TryGetValue("p1", out Command command)) return;
        if (command.Action == "set") state.Number = command.Arg<double>(0) * gain;
        if (command.Action == "halve") state.Whole = command.Arg<long>(0) / 2;
        if (command.Action == "say") state.Words = command.Arg<string>(0);
        if (command.Action == "fault") Fault(command.Arg<string>(0));
    }

    public object Observe() => polls < readyAt ? null : new
    {
        fields = new { waited = lag == 0 ? 0 : polls - steppedAt, polls = lag == 0 ? 0 : polls },
        agents = new Dictionary<string, object>
        {
            ["p1"] = new
            {
                at = new Vector3 { x = 0.1f, y = -2.5f, z = 1e20f },
                fields = new
                {
                    number = oddity ?? state.Number,
                    whole = state.Whole,
                    words = state.Words,
                    seed = state.Seed.ToString(),
                },
            },
        },
    };

    public IEnumerable Truth() => new[] { new { id = "r1", kind = "rock", fields = new { hard = true } } };

    public object Save() => state;

    public void Restore(object saved) => state = (State)saved;

    public byte[] Screenshot() => Convert.FromBase64String(Pixel);

    void Fault(string which)
    {
        if (which == "throw") throw new InvalidOperationException("the lift jammed");
        if (which == "nan") state.Number = double.NaN;
        if (which == "infinity") state.Number = double.NegativeInfinity;
        if (which == "object") oddity = new Random(1);
        if (which == "refuse") throw new RefusedException("the lift is full");
        if (which == "dispose") failsToClose = true;
        // Only the first seed has these, so that a test sees who is blamed.
        if (state.Seed != 1) return;
        if (which == "late") InAThread(() => client.ReportError("a late error"));
        if (which == "thread") InAThread(() => throw new InvalidOperationException("a thread died"));
        if (which == "task") Forget();
        if (which != "log") return;
        InAThread(() => client.ReportError("a texture is missing"));
        worker.Join();
    }

    void InAThread(Action work)
    {
        worker = new Thread(() =>
        {
            Thread.Sleep(100);
            work();
        });
        worker.Start();
    }

    // On a thread of its own, since Mono keeps alive whatever a live stack seems to point at.
    void Forget() => InAThread(() => Task.FromException(new InvalidOperationException("a task died")));

    public bool End() => worker == null || worker.Join(0);

    public void Dispose()
    {
        quietUntil = polls;
        if (failsToClose) throw new InvalidOperationException("the save is lost");
    }

    struct State
    {
        public ulong Seed;
        public double Number;
        public long Whole;
        public string Words;
    }
}

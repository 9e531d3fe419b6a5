// The Playproof client for C# 7.2 and later: copy this file into a project. MIT OR Apache-2.0.

using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Playproof
{
    /// <summary>
    /// A game under test. Descriptions and frames are anonymous objects or dictionaries with the
    /// keys of the protocol.
    /// </summary>
    public interface IGame
    {
        /// <summary>Gives the description.</summary>
        object Describe();

        /// <summary>Starts afresh, taking all randomness from the seed.</summary>
        void Reset(ulong seed);

        /// <summary>Plays one step. An agent without a command waits.</summary>
        void Step(IReadOnlyDictionary<string, Command> commands);

        /// <summary>
        /// Gives the frame after a reset or a step. Null means that the engine hasn't got there
        /// yet, and the next poll asks again.
        /// </summary>
        object Observe();
    }

    /// <summary>A game that reveals its real state to checks.</summary>
    public interface ITruth
    {
        /// <summary>Gives every entity as it really is.</summary>
        IEnumerable Truth();
    }

    /// <summary>A game that can go back to an earlier state.</summary>
    public interface ISaves
    {
        /// <summary>Gives a copy of the whole state.</summary>
        object Save();

        /// <summary>Goes back to a state, which may come again and so must not be changed.</summary>
        void Restore(object state);
    }

    /// <summary>A game that can be pictured.</summary>
    public interface IScreenshots
    {
        /// <summary>Gives a PNG file, or null if there is no picture now.</summary>
        byte[] Screenshot();
    }

    /// <summary>A game that may still have work under way when an episode ends.</summary>
    public interface IEnds
    {
        /// <summary>Finishes or stops that work. False means not yet, and the next poll asks again.</summary>
        bool End();
    }

    /// <summary>What one agent does in one step.</summary>
    public sealed class Command
    {
        readonly List<object> args;

        internal Command(Dictionary<string, object> form)
        {
            Action = (string)form["action"];
            args = form.TryGetValue("args", out object given) ? (List<object>)given : new List<object>();
        }

        /// <summary>The name of one of the game's actions.</summary>
        public string Action { get; }

        /// <summary>The argument at this place, as a bool, a number or a string.</summary>
        public T Arg<T>(int index) => Json.As<T>(args[index]);
    }

    /// <summary>The values that the tester set.</summary>
    public sealed class Parameters
    {
        readonly Dictionary<string, object> given;

        internal Parameters(Dictionary<string, object> given) => this.given = given;

        internal Dictionary<string, object> Declared { get; } = new Dictionary<string, object>();

        /// <summary>Declares a bool, number or string parameter, and gives its value.</summary>
        public T Get<T>(string name, T fallback)
        {
            string type = Json.TypeName(typeof(T));
            bool isInt = typeof(T) == typeof(int);
            var form = new Dictionary<string, object> { ["name"] = name, ["type"] = type };
            if (fallback != null) form["default"] = fallback;
            if (isInt) form["range"] = new[] { int.MinValue, int.MaxValue };
            Declared[name] = form;
            try
            {
                return given.TryGetValue(name, out object value) ? Json.As<T>(value) : fallback;
            }
            catch (Exception error) when (error is FormatException || error is OverflowException)
            {
                // Playproof refuses a value that doesn't fit the declaration, and says where it is.
                if (isInt || error is FormatException) return fallback;
                throw new AdapterException($"the parameter `{name}` doesn't fit a {typeof(T).Name}");
            }
        }
    }

    /// <summary>A mistake in the adapter or the test, which says nothing about the game.</summary>
    public sealed class AdapterException : Exception
    {
        /// <summary>The message says what to fix.</summary>
        public AdapterException(string message) : base(message) { }
    }

    /// <summary>
    /// Throw it from Step, before changing anything, to turn down a command. The step is then
    /// played again without it.
    /// </summary>
    public sealed class RefusedException : Exception
    {
        /// <summary>Where several agents act, name the one whose command it is.</summary>
        public RefusedException(string why, string agent = null) : base(why) => Agent = agent;

        internal string Agent { get; }
    }

    /// <summary>
    /// The game's end of a connection. A thread of its own reads requests, but the game is only
    /// ever called from the thread that polls.
    /// </summary>
    public sealed class Client : IDisposable
    {
        const int LongestLine = 32 << 20;
        const int MostErrors = 20;
        // A listening game serves one peer at a time, so a silent one must not keep others out.
        const int HelloTimeoutMilliseconds = 10000;
        const int PoolTimeoutMilliseconds = 2000;

        readonly Func<Parameters, IGame> make;
        readonly BlockingCollection<Request> requests = new BlockingCollection<Request>(1);
        readonly CancellationTokenSource disposal = new CancellationTokenSource();
        readonly List<string> errors = new List<string>();
        readonly string token = Variable("TOKEN");
        TcpListener listener;
        volatile Session current;
        Session waiting, served;
        bool isDone;

        Client(Func<Parameters, IGame> make)
        {
            this.make = make;
            AppDomain.CurrentDomain.UnhandledException += OnUnhandled;
            TaskScheduler.UnobservedTaskException += OnUnobserved;
        }

        /// <summary>Whether the environment asks for a test. If not, let the player play.</summary>
        public static bool IsWanted => Variable("CONNECT") + Variable("LISTEN") + Variable("STDIO") != "";

        /// <summary>Serves the game until Playproof is done with it.</summary>
        public static void Serve(Func<Parameters, IGame> make)
        {
            using (Client client = Open(make))
            {
                while (client.Poll(Timeout.Infinite)) { }
            }
        }

        /// <summary>Connects, listens or takes the standard streams, as the environment says.</summary>
        public static Client Open(Func<Parameters, IGame> make)
        {
            if (Variable("CONNECT") == "" && Variable("LISTEN") != "") return Listen(Variable("LISTEN"), make);
            var client = new Client(make);
            if (Variable("CONNECT") != "")
            {
                IPEndPoint address = Admit(Variable("CONNECT"));
                var socket = new TcpClient(address.AddressFamily) { NoDelay = true };
                socket.Connect(address);
                client.current = new Session(client, socket.GetStream(), socket.GetStream(), client.token, "");
            }
            else
            {
                client.current = new Session(client, Console.OpenStandardInput(), Console.OpenStandardOutput(), "", "");
                // What the game prints must stay out of the replies.
                Console.SetOut(Console.Error);
                Console.SetIn(TextReader.Null);
            }
            client.InBackground(() => client.Read(client.current, null));
            return client;
        }

        /// <summary>Waits for Playproof to attach at PORT or HOST:PORT, any number of times.</summary>
        public static Client Listen(string address, Func<Parameters, IGame> make)
        {
            var client = new Client(make) { listener = new TcpListener(Admit(address)) };
            client.listener.Start();
            Console.Error.WriteLine($"playproof: listening on {client.listener.LocalEndpoint}");
            client.InBackground(client.Accept);
            return client;
        }

        /// <summary>
        /// Answers at most one request, waiting no longer than this for it. False means that
        /// Playproof has gone for good, and the game should exit.
        /// </summary>
        public bool Poll(int milliseconds = 0)
        {
            if (disposal.IsCancellationRequested) return false;
            // A frame owed to a tester who has gone must not keep the next one out.
            Session session = waiting == current ? waiting : null;
            string line = null;
            if (session == null)
            {
                if (!requests.TryTake(out Request request, milliseconds)) return !requests.IsCompleted;
                session = request.Session;
                line = request.Line;
                // What went wrong since the last tester left is not the next one's.
                if (served != null && served != session) TakeErrors();
                served = session;
                if (line == null)
                {
                    waiting = null;
                    if (listener == null) Dispose();
                    else session.CloseGame();
                    return !disposal.IsCancellationRequested;
                }
            }
            waiting = session.Advance(line) ? null : session;
            if (session.IsClosed && listener == null) Dispose();
            return !disposal.IsCancellationRequested;
        }

        /// <summary>
        /// Holds the engine still and answers requests, until the game needs a frame to pass. With
        /// no tester there, it doesn't wait. False means what it does for Poll.
        /// </summary>
        public bool PollUntilFrame()
        {
            do
            {
                if (!Poll(IsInSession ? Timeout.Infinite : 0)) return false;
            }
            while (IsInSession && waiting == null);
            return true;
        }

        bool IsInSession => listener == null || served != null && served.HasGame;

        /// <summary>Fails the test that is being played. Any thread may call it.</summary>
        public void ReportError(string message)
        {
            lock (errors)
            {
                if (errors.Count < MostErrors) errors.Add(message ?? "");
                if (isDone) TellOfErrors();
            }
        }

        /// <summary>Disposes of the game, reports what no frame has, and stops listening.</summary>
        public void Dispose()
        {
            if (disposal.IsCancellationRequested) return;
            disposal.Cancel();
            served?.CloseGame();
            if (listener != null)
            {
                listener.Stop();
                current?.Close();
                AppDomain.CurrentDomain.UnhandledException -= OnUnhandled;
                TaskScheduler.UnobservedTaskException -= OnUnobserved;
                return;
            }
            HearForgottenTasks();
            // The connection stays open, since a thread may fail before the process has ended.
            lock (errors)
            {
                isDone = true;
                TellOfErrors();
            }
        }

        void TellOfErrors()
        {
            string error = TakeErrors().FirstOrDefault();
            if (error == null) return;
            Environment.ExitCode = 1;
            current.Fail(error);
        }

        void OnUnhandled(object sender, UnhandledExceptionEventArgs thrown)
        {
            if (thrown.IsTerminating) current?.Fail(thrown.ExceptionObject.ToString());
            else ReportError(thrown.ExceptionObject.ToString());
        }

        void OnUnobserved(object sender, UnobservedTaskExceptionEventArgs thrown) =>
            ReportError(thrown.Exception.GetBaseException().ToString());

        // A task that nobody awaits tells of its exception only as it is freed.
        static void HearForgottenTasks()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        static int FreePoolThreads()
        {
            ThreadPool.GetAvailableThreads(out int free, out _);
            return free;
        }

        static string Variable(string name) => Environment.GetEnvironmentVariable("PLAYPROOF_" + name) ?? "";

        static IPEndPoint Admit(string address)
        {
            int colon = address.LastIndexOf(':');
            string host = colon < 0 ? "localhost" : address.Substring(0, colon).Trim('[', ']');
            if (!ushort.TryParse(address.Substring(colon + 1), NumberStyles.None, CultureInfo.InvariantCulture, out ushort port)
                || !IPAddress.TryParse(host == "localhost" ? "127.0.0.1" : host, out IPAddress ip))
            {
                throw new AdapterException($"`{address}` is not an address: write PORT or IP:PORT");
            }
            if (!IPAddress.IsLoopback(ip) && (Variable("ALLOW_REMOTE") != "1" || Variable("TOKEN") == ""))
            {
                throw new AdapterException(
                    $"`{address}` is not a loopback address: it needs PLAYPROOF_ALLOW_REMOTE=1 and a token in PLAYPROOF_TOKEN");
            }
            return new IPEndPoint(ip, port);
        }

        static bool IsBreak(Exception error) =>
            error is IOException || error is SocketException || error is InvalidOperationException
            || error is OperationCanceledException;

        void InBackground(Action work)
        {
            ThreadStart run = () =>
            {
                try { work(); }
                catch (Exception error) when (IsBreak(error)) { }
                finally { requests.CompleteAdding(); }
            };
            new Thread(run) { IsBackground = true, Name = "Playproof" }.Start();
        }

        void Accept()
        {
            while (true)
            {
                using (TcpClient peer = listener.AcceptTcpClient())
                {
                    try
                    {
                        peer.NoDelay = true;
                        peer.ReceiveTimeout = HelloTimeoutMilliseconds;
                        current = new Session(this, peer.GetStream(), peer.GetStream(), "", token);
                        Read(current, peer);
                    }
                    catch (Exception error) when (IsBreak(error)) { }
                }
            }
        }

        // A request with no line says that the input has ended.
        void Read(Session session, TcpClient peer)
        {
            try { ReadLines(session, peer); }
            finally { requests.Add(new Request { Session = session }, disposal.Token); }
        }

        void ReadLines(Session session, TcpClient peer)
        {
            var line = new MemoryStream();
            var chunk = new byte[1 << 16];
            for (int count; line.Length <= LongestLine && (count = session.Input.Read(chunk, 0, chunk.Length)) > 0;)
            {
                int start = 0;
                for (int end; (end = Array.IndexOf(chunk, (byte)'\n', start, count - start)) >= 0; start = end + 1)
                {
                    line.Write(chunk, start, end - start);
                    string text = Encoding.UTF8.GetString(line.GetBuffer(), 0, (int)line.Length).Trim();
                    line.SetLength(0);
                    if (text == "") continue;
                    if (peer != null) peer.ReceiveTimeout = 0;
                    requests.Add(new Request { Session = session, Line = text }, disposal.Token);
                }
                line.Write(chunk, start, count - start);
            }
        }

        string[] TakeErrors()
        {
            lock (errors)
            {
                string[] taken = errors.ToArray();
                errors.Clear();
                return taken;
            }
        }

        struct Request
        {
            public Session Session;
            public string Line;
        }

        /// <summary>One conversation, from `hello` on.</summary>
        sealed class Session
        {
            readonly Client client;
            readonly Stream output;
            readonly string tokenToGive, tokenToGet;
            readonly Dictionary<ulong, object> snapshots = new Dictionary<ulong, object>();
            readonly List<object> refused = new List<object>();
            readonly Stopwatch sinceEnd = new Stopwatch();
            Dictionary<string, object> request;
            ulong seed;
            int freePoolThreads;
            IGame game;

            public Session(Client client, Stream input, Stream output, string tokenToGive, string tokenToGet)
            {
                this.client = client;
                this.output = output;
                this.tokenToGive = tokenToGive;
                this.tokenToGet = tokenToGet;
                Input = input;
            }

            public Stream Input { get; }

            public bool IsClosed { get; private set; }

            public bool HasGame => game != null && !IsClosed;

            /// <summary>Takes a new request, or with none, asks again for a frame. False if it is still owed.</summary>
            public bool Advance(string line)
            {
                if (IsClosed) return true;
                string reply;
                bool isWell = false;
                try
                {
                    if (line != null)
                    {
                        request = null;
                        request = Json.Read(line) as Dictionary<string, object>;
                    }
                    object answer = line != null ? Answer() : "end".Equals(Key("op")) ? End() : Frame();
                    if (answer == null) return false;
                    reply = Reply(answer);
                    isWell = !Json.Entries(answer).ContainsKey("error");
                }
                catch (AdapterException error)
                {
                    reply = Reply(Map("error", error.Message, "fault", "protocol"));
                }
                catch (Exception error)
                {
                    reply = Reply(Map("error", error.ToString()));
                }
                if (!Send(reply) || !isWell) Close();
                return true;
            }

            public void Close()
            {
                lock (output)
                {
                    IsClosed = true;
                    output.Dispose();
                }
            }

            /// <summary>Tells of an error unasked, from any thread.</summary>
            public void Fail(string error)
            {
                Send(Json.Write(Map("error", error)));
                Close();
            }

            public void CloseGame()
            {
                var disposable = game as IDisposable;
                game = null;
                try { disposable?.Dispose(); }
                catch (Exception error) { client.ReportError(error.ToString()); }
            }

            static Dictionary<string, object> Map(params object[] pairs) =>
                Enumerable.Range(0, pairs.Length / 2).ToDictionary(it => (string)pairs[2 * it], it => pairs[2 * it + 1]);

            // Takes as long for a near miss as for a wild guess.
            static bool IsSame(string given, string wanted) =>
                wanted.Select((letter, at) => letter ^ (at < given.Length ? given[at] : 0))
                    .Aggregate(given.Length ^ wanted.Length, (all, one) => all | one) == 0;

            object Key(string name) => request != null && request.TryGetValue(name, out object value) ? value : null;

            string Reply(object answer)
            {
                Dictionary<string, object> reply = Json.Entries(answer);
                if (Key("id") != null) reply["id"] = Key("id");
                return Json.Write(reply);
            }

            bool Send(string reply)
            {
                byte[] bytes = Encoding.UTF8.GetBytes(reply + "\n");
                try
                {
                    lock (output)
                    {
                        if (IsClosed) return false;
                        output.Write(bytes, 0, bytes.Length);
                        output.Flush();
                        return true;
                    }
                }
                catch (Exception error) when (IsBreak(error))
                {
                    return false;
                }
            }

            object Answer()
            {
                string operation = Key("op") as string;
                if (game == null)
                {
                    return operation == "hello" ? Greet() : throw new AdapterException("the first request has to be `hello`");
                }
                switch (operation)
                {
                    case "reset":
                        DisownLateErrors();
                        snapshots.Clear();
                        freePoolThreads = FreePoolThreads();
                        game.Reset(seed = Json.As<ulong>(Key("seed")));
                        return Frame();
                    case "step":
                        Step();
                        return Frame();
                    case "end":
                        sinceEnd.Restart();
                        // An engine gets one more frame, for what the last step left to it.
                        return null;
                    case "save":
                        snapshots[Json.As<ulong>(Key("snapshot"))] = ((ISaves)game).Save();
                        return Map();
                    case "restore":
                        ((ISaves)game).Restore(snapshots[Json.As<ulong>(Key("snapshot"))]);
                        return Map();
                    case "free":
                        foreach (object number in (List<object>)Key("snapshots")) snapshots.Remove(Json.As<ulong>(number));
                        return Map();
                    case "screenshot":
                        byte[] png = (game as IScreenshots)?.Screenshot();
                        return png == null ? Map() : Map("png", Convert.ToBase64String(png));
                    default:
                        throw new AdapterException($"unknown operation `{operation}`");
                }
            }

            void Step()
            {
                var commands = new SortedDictionary<string, Command>(StringComparer.Ordinal);
                foreach (var it in Json.Entries(Key("commands"))) commands[it.Key] = new Command(Json.Entries(it.Value));
                while (true)
                {
                    try
                    {
                        game.Step(commands);
                        return;
                    }
                    catch (RefusedException refusal)
                    {
                        string[] agents = commands.Keys.Where(it => it == (refusal.Agent ?? it)).ToArray();
                        if (agents.Length == 0) throw new AdapterException($"a refusal is of no command: {refusal.Message}");
                        foreach (string agent in agents)
                        {
                            commands.Remove(agent);
                            refused.Add(Map("agent", agent, "why", refusal.Message));
                        }
                    }
                }
            }

            object End()
            {
                bool isPoolBusy = FreePoolThreads() < freePoolThreads && sinceEnd.ElapsedMilliseconds < PoolTimeoutMilliseconds;
                if (game is IEnds ending && !ending.End() || isPoolBusy)
                {
                    Thread.Sleep(1);
                    return null;
                }
                HearForgottenTasks();
                string error = client.TakeErrors().FirstOrDefault();
                return error == null ? Map() : Map("error", error);
            }

            // What went wrong between two episodes is not the second one's fault.
            void DisownLateErrors()
            {
                string error = sinceEnd.IsRunning ? client.TakeErrors().FirstOrDefault() : null;
                sinceEnd.Reset();
                if (error != null) throw new AdapterException($"the game failed after its episode of seed {seed}: {error}");
            }

            object Greet()
            {
                if (tokenToGet != "" && !IsSame(Key("token") as string ?? "", tokenToGet))
                {
                    throw new AdapterException("the token is wrong or missing");
                }
                var parameters = new Parameters(Json.Entries(Key("parameters") ?? Map()));
                game = client.make(parameters);
                Dictionary<string, object> description = Map(
                    "truth", game is ITruth, "saves", game is ISaves, "screenshots", game is IScreenshots,
                    "ends", true, "parameters", parameters.Declared.Values);
                foreach (var it in Json.Entries(game.Describe())) description[it.Key] = it.Value;
                Dictionary<string, object> reply = Map("protocol", 1, "description", description);
                if (tokenToGive != "") reply["token"] = tokenToGive;
                return reply;
            }

            object Frame()
            {
                object observed = game.Observe();
                if (observed == null) return null;
                Dictionary<string, object> frame = Json.Entries(observed);
                if (true.Equals(Key("truth")) && game is ITruth truth) frame["truth"] = truth.Truth();
                IEnumerable<object> errors = client.TakeErrors();
                if (frame.TryGetValue("errors", out object own))
                {
                    errors = errors.Concat(own as IEnumerable<object> ?? new[] { own });
                }
                frame["errors"] = errors;
                if (refused.Count > 0) frame["refused"] = refused.ToArray();
                refused.Clear();
                return Map("frame", frame);
            }
        }
    }

    /// <summary>As much JSON as the protocol needs, the same in every culture.</summary>
    sealed class Json
    {
        const int Deepest = 64;
        static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        readonly string text;
        int at;

        Json(string text) => this.text = text;

        public static object Read(string text)
        {
            var json = new Json(text);
            object value = json.Value(0);
            json.SkipSpace();
            return json.at == text.Length ? value : throw json.Malformed();
        }

        public static string Write(object value)
        {
            var line = new StringBuilder();
            Write(line, value, 0);
            return line.ToString();
        }

        public static T As<T>(object value)
        {
            if (TypeName(typeof(T)) == "float" && ("inf".Equals(value) || "-inf".Equals(value)))
            {
                value = "inf".Equals(value) ? double.PositiveInfinity : double.NegativeInfinity;
            }
            return (T)Convert.ChangeType(value, typeof(T), Invariant);
        }

        public static string TypeName(Type type)
        {
            TypeCode code = type.IsEnum ? TypeCode.Object : Type.GetTypeCode(type);
            if (code == TypeCode.Boolean) return "bool";
            if (code == TypeCode.String) return "text";
            if (code >= TypeCode.SByte && code <= TypeCode.UInt64) return "int";
            if (code >= TypeCode.Single && code <= TypeCode.Decimal) return "float";
            throw new AdapterException($"a {type.Name} is not a bool, a number or a string");
        }

        /// <summary>A copy of a dictionary, or of an anonymous object's properties.</summary>
        public static Dictionary<string, object> Entries(object value)
        {
            if (value is IDictionary map)
            {
                return map.Keys.Cast<object>().ToDictionary(key => Convert.ToString(key, Invariant), key => map[key]);
            }
            // Any other class might drag half of an engine along with it.
            if (value == null || !value.GetType().Name.Contains("AnonymousType") && !value.GetType().Name.Contains("AnonType"))
            {
                throw new AdapterException($"a {value?.GetType().Name ?? "null"} can't be sent: use an anonymous object or a dictionary");
            }
            return value.GetType().GetProperties().ToDictionary(it => it.Name, it => it.GetValue(value, null));
        }

        static void Write(StringBuilder line, object value, int depth)
        {
            if (depth > Deepest) throw new AdapterException($"a value is nested more than {Deepest} deep, or contains itself");
            if (value == null) line.Append("null");
            else if (value is bool flag) line.Append(flag ? "true" : "false");
            else if (value is string || value is char || value is Enum) Quote(line, value.ToString());
            else if (value is double || value is float) line.Append(Fraction(value));
            else if (value is decimal || value.GetType().IsPrimitive) line.Append(Convert.ToString(value, Invariant));
            else if (!(value is IDictionary) && (value as IEnumerable ?? Vector(value)) is IEnumerable items)
            {
                string comma = "";
                line.Append('[');
                foreach (object item in items)
                {
                    Write(line.Append(comma), item, depth + 1);
                    comma = ",";
                }
                line.Append(']');
            }
            else
            {
                string comma = "";
                line.Append('{');
                foreach (var entry in Entries(value))
                {
                    Quote(line.Append(comma), entry.Key);
                    Write(line.Append(':'), entry.Value, depth + 1);
                    comma = ",";
                }
                line.Append('}');
            }
        }

        // The vectors of Unity, Godot and System.Numerics, without a reference to any of them.
        static IEnumerable Vector(object value)
        {
            Type type = value.GetType();
            if (type.Name != "Vector2" && type.Name != "Vector3") return null;
            return type.GetFields().Where(it => !it.IsStatic).OrderBy(it => it.Name, StringComparer.Ordinal)
                .Select(it => it.GetValue(value));
        }

        static string Fraction(object value)
        {
            double number = Convert.ToDouble(value, Invariant);
            if (double.IsNaN(number)) return "null";
            if (double.IsInfinity(number)) return number > 0 ? "\"inf\"" : "\"-inf\"";
            // Formatted as the type it is, so that 0.1f is 0.1.
            return ((IFormattable)value).ToString("R", Invariant);
        }

        static void Quote(StringBuilder line, string words)
        {
            line.Append('"');
            foreach (char letter in words)
            {
                if (letter < ' ' || letter == '"' || letter == '\\') line.Append("\\u").Append(((int)letter).ToString("x4", Invariant));
                else line.Append(letter);
            }
            line.Append('"');
        }

        Exception Malformed() => new AdapterException($"a request is not JSON, at character {at + 1}");

        void SkipSpace()
        {
            while (at < text.Length && char.IsWhiteSpace(text[at])) at++;
        }

        bool Skip(string word)
        {
            SkipSpace();
            bool isThere = string.CompareOrdinal(text, at, word, 0, word.Length) == 0;
            if (isThere) at += word.Length;
            return isThere;
        }

        char Next() => at < text.Length ? text[at++] : throw Malformed();

        object Value(int depth)
        {
            if (depth > Deepest) throw Malformed();
            if (Skip("null")) return null;
            if (Skip("true")) return true;
            if (Skip("false")) return false;
            if (Skip("\"")) return RestOfString();
            if (Skip("["))
            {
                var list = new List<object>();
                Items("]", () => list.Add(Value(depth + 1)));
                return list;
            }
            if (!Skip("{")) return Number();
            var map = new Dictionary<string, object>();
            Items("}", () =>
            {
                string key = Skip("\"") ? RestOfString() : throw Malformed();
                map[key] = Skip(":") ? Value(depth + 1) : throw Malformed();
            });
            return map;
        }

        void Items(string end, Action read)
        {
            if (Skip(end)) return;
            do read(); while (Skip(","));
            if (!Skip(end)) throw Malformed();
        }

        object Number()
        {
            int start = at;
            while (at < text.Length && "+-.0123456789eE".IndexOf(text[at]) >= 0) at++;
            string digits = text.Substring(start, at - start);
            if (long.TryParse(digits, NumberStyles.AllowLeadingSign, Invariant, out long whole)) return whole;
            if (ulong.TryParse(digits, NumberStyles.None, Invariant, out ulong large)) return large;
            if (double.TryParse(digits, NumberStyles.Float, Invariant, out double fraction)) return fraction;
            throw Malformed();
        }

        string RestOfString()
        {
            var words = new StringBuilder();
            for (char letter; (letter = Next()) != '"';) words.Append(letter == '\\' ? Escaped() : letter);
            return words.ToString();
        }

        char Escaped()
        {
            char letter = Next();
            int known = "\"\\/bfnrt".IndexOf(letter);
            if (known >= 0) return "\"\\/\b\f\n\r\t"[known];
            string digits = new string(new[] { Next(), Next(), Next(), Next() });
            return letter == 'u' && ushort.TryParse(digits, NumberStyles.AllowHexSpecifier, Invariant, out ushort code)
                ? (char)code
                : throw Malformed();
        }
    }
}

package impostor;

/** The structure is right, but it only echoes to the colleague that spoke. */
public class Mediator {
    static class ChatMediator {
        private final java.util.List<User> users = new java.util.ArrayList<>();

        void join(User user) { users.add(user); }

        void spread(User sender, String text) {
            for (User user : users) {
                if (user == sender) {
                    user.receive(text);
                }
            }
        }
    }

    static class User {
        private final ChatMediator chat;

        User(ChatMediator chat) { this.chat = chat; }
        void say(String text) { chat.spread(this, text); }
        void receive(String text) {}
    }

    public static void run() {
        ChatMediator chat = new ChatMediator();
        User speaker = new User(chat);
        chat.join(speaker);
        chat.join(new User(chat));
        speaker.say("hello");
    }
}

package app;

import java.util.List;
import javax.enterprise.context.ApplicationScoped;
import javax.enterprise.event.*;
import javax.enterprise.inject.Alternative;
import javax.enterprise.inject.Any;
import javax.enterprise.inject.Instance;
import javax.enterprise.inject.Produces;
import javax.inject.*;
import javax.persistence.Entity;
import javax.servlet.annotation.WebServlet;
import javax.servlet.http.*;
import javax.ws.rs.*;
import javax.ws.rs.core.Application;

@ApplicationPath("rest/") class Root extends Application {}
@Entity class Book {}
@HttpMethod("PURGE") @interface Purge {}

@Path("/books/") class Books {
    @GET public List<Book> all() { return null; } // serves: GET /rest/books // exposes: Book
    @PUT @Path("{id}") public void put(Book[] books) {} // serves: PUT /rest/books/{id} // exposes: Book
    @Purge public void purge() {} // serves: PURGE /rest/books
    @Path("{id}/pages") public Pages pages() { return new Pages(); }
}
class Pages {
    @GET @Path("/{n}") public void page() {} // serves: GET /rest/books/{id}/pages/{n}
    @Path("next") public Pages next() { return new Pages(); }
}
@Path("shelves") interface ShelfApi { @POST void add(); }
class Shelves implements ShelfApi { public void add() {} } // serves: POST /rest/shelves
@Path("remote") interface Client { @GET void call(); }
@WebServlet({"/old", "*.do"}) class Old extends HttpServlet {
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {} // serves: GET *.do; GET /old
}

@Qualifier @interface Fast {}
interface Mail { void send(); }
@ApplicationScoped class Post implements Mail { public void send() {} }
@ApplicationScoped @Fast class Courier implements Mail { public void send() {} }
@ApplicationScoped @Alternative class Pigeon implements Mail { public void send() {} }
interface Printer {}
class Laser implements Printer {}
interface Ink {}
class Toner implements Ink {}
class Dye implements Ink {}
class Supplies { @Produces Ink ink() { return new Toner(); } }

class ByDefault { // gets: Post
    @Inject Mail mail;
    void run() { mail.send(); } // calls: Post#send()
}
class ByQualifier { @Inject ByQualifier(@Fast Mail mail) {} } // gets: Courier
class ByInstance { @Inject @Any Instance<Mail> all; } // gets: Courier; Pigeon; Post
class ByDiscovery { @Inject Provider<Printer> printer; } // gets: Laser
class ByProducer { @Inject Ink ink; } // gets: Toner

class Sender {
    @Inject Event<Book> plain;
    @Inject @Fast Event<Book> fast;
    void plain(Book book) { plain.fire(book); } // calls: Hearer#all(app.Book)
    void fast(Book book) { fast.fire(book); } // calls: Hearer#all(app.Book); Hearer#fast(app.Book)
    void later(Book book) { plain.fireAsync(book); } // calls: Hearer#later(app.Book)
}
class Hearer {
    void all(@Observes Book book) {}
    void fast(@Observes @Fast Book book) {}
    void later(@ObservesAsync Book book) {}
    @javax.ejb.Schedule(hour = "3") void sweep() {} // scheduled: yes
}

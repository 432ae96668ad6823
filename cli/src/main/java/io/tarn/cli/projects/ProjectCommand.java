package io.tarn.cli.projects;

import io.tarn.api.v1.CreateProjectRequest;
import io.tarn.api.v1.GetProjectRequest;
import io.tarn.api.v1.ListProjectsRequest;
import io.tarn.api.v1.ListProjectsResponse;
import io.tarn.api.v1.Project;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.cli.Failure;
import io.tarn.cli.Session;
import io.tarn.cli.output.Details;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "project", description = "Create projects, and choose the one to work in.")
public final class ProjectCommand {
    private final Session session;

    public ProjectCommand(Session session) {
        this.session = session;
    }

    @Command(name = "create", description = "Create a project.")
    void create(
            @Parameters(paramLabel = "NAME", description = "2 to 32 lowercase letters, digits and hyphens.")
                    String name,
            @Mixin Output output) {
        Project project = session.api()
                .change(
                        ProjectServiceGrpc.getCreateProjectMethod(),
                        CreateProjectRequest.newBuilder().setName(name).build());
        output.print(session.shell(), project, "Created project " + project.getName() + ".");
    }

    @Command(name = "list", description = "List the projects in which you have a role.")
    void list(@Mixin Listing listing) {
        ListProjectsResponse reply = session.api()
                .list(
                        ProjectServiceGrpc.getListProjectsMethod(),
                        ListProjectsRequest.getDefaultInstance(),
                        listing.limit());
        String current = session.chosenProject().orElse("");
        Table<Project> table = new Table<Project>()
                .column("NAME", Project::getName)
                .column("CURRENT", project -> project.getName().equals(current) ? "yes" : "");
        listing.print(session.shell(), reply, "projects", reply.getProjectsList(), table);
    }

    @Command(name = "show", description = "Show a project.")
    void show(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "By default the one that you work in.")
                    @Nullable
                    String name,
            @Mixin Output output) {
        Project project = get(name != null ? name : session.project());
        output.print(session.shell(), project, new Details().field("Name", project.getName()));
    }

    @Command(name = "use", description = "Work in this project from now on.")
    void use(@Parameters(paramLabel = "NAME", description = "The project.") String name) {
        if (session.signIns().inUse().isEmpty()
                && session.shell().variable("TARN_TOKEN").isPresent()) {
            throw new Failure("The project is kept with a sign-in. With TARN_TOKEN, set TARN_PROJECT instead.");
        }
        // The role may have been granted since the last token.
        session.signIns().caller().renew();
        session.signIns().useProject(get(name).getName());
        session.shell().print("Working in project " + name + ".");
        session.shell()
                .variable("TARN_PROJECT")
                .filter(other -> !other.equals(name))
                .ifPresent(other ->
                        session.shell().tell("TARN_PROJECT is set to " + other + ", and counts until you unset it."));
    }

    private Project get(String name) {
        return session.api()
                .read(
                        ProjectServiceGrpc.getGetProjectMethod(),
                        GetProjectRequest.newBuilder().setProject(name).build());
    }
}

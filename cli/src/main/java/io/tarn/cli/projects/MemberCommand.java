package io.tarn.cli.projects;

import io.tarn.api.v1.ListMembersRequest;
import io.tarn.api.v1.ListMembersResponse;
import io.tarn.api.v1.Member;
import io.tarn.api.v1.ProjectServiceGrpc;
import io.tarn.api.v1.Role;
import io.tarn.api.v1.SetMemberRequest;
import io.tarn.cli.Session;
import io.tarn.cli.output.Cells;
import io.tarn.cli.output.Listing;
import io.tarn.cli.output.Output;
import io.tarn.cli.output.Table;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "member", description = "Grant and take away roles in a project.")
public final class MemberCommand {
    private final Session session;

    public MemberCommand(Session session) {
        this.session = session;
    }

    @Command(name = "list", description = "List the project's members and their roles.")
    void list(@Mixin Listing listing) {
        ListMembersRequest request =
                ListMembersRequest.newBuilder().setProject(session.project()).build();
        ListMembersResponse reply =
                session.api().list(ProjectServiceGrpc.getListMembersMethod(), request, listing.limit());
        Table<Member> table = new Table<Member>()
                .column("USER", Member::getUser)
                .column("ROLES", member -> Cells.roles(member.getRolesList()));
        listing.print(session.shell(), reply, "members", reply.getMembersList(), table);
    }

    @Command(name = "set", description = "Give a user these roles, in place of any that they have.")
    void set(
            @Parameters(paramLabel = "USER", description = "The user's name.") String user,
            @Mixin RoleOptions roles,
            @Mixin Output output) {
        Member member = setRoles(user, roles.roles());
        output.print(
                session.shell(),
                member,
                member.getUser() + " is " + Cells.roles(member.getRolesList()) + " in project " + session.project()
                        + ".");
    }

    @Command(name = "remove", description = "Take away all of a user's roles.")
    void remove(@Parameters(paramLabel = "USER", description = "The user's name.") String user, @Mixin Output output) {
        Member member = setRoles(user, List.of());
        output.print(
                session.shell(), member, "Removed " + member.getUser() + " from project " + session.project() + ".");
    }

    private Member setRoles(String user, List<Role> roles) {
        SetMemberRequest request = SetMemberRequest.newBuilder()
                .setProject(session.project())
                .setUser(user)
                .addAllRoles(roles)
                .build();
        return session.api().change(ProjectServiceGrpc.getSetMemberMethod(), request);
    }
}
